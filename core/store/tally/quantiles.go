package tally

import (
	"math/rand/v2"

	"github.com/mcpd/mcpd/core"
)

// quantilesOf returns core.Quantiles by nearest rank, and reorders the values.
func quantilesOf(values []float64) (quantiles [len(core.Quantiles)]float64) {
	below := 0
	for i, percent := range core.Quantiles {
		rank := (len(values)*percent+99)/100 - 1
		selectRank(values[below:], rank-below)
		quantiles[i], below = values[rank], rank
	}
	return quantiles
}

// selectRank is Hoare's quickselect: it puts one value where sorting would, with none less after it.
func selectRank(values []float64, rank int) {
	for low, high := 0, len(values)-1; low < high; {
		pivot := values[low+rand.IntN(high-low+1)]
		left, right := low, high
		for left <= right {
			for values[left] < pivot {
				left++
			}
			for values[right] > pivot {
				right--
			}
			if left <= right {
				values[left], values[right] = values[right], values[left]
				left, right = left+1, right-1
			}
		}
		if right < rank {
			low = left
		}
		if rank < left {
			high = right
		}
	}
}
