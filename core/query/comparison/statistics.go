package comparison

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
)

// A difference is judged by Student's t: on the differences between a case's two runs where runs
// pair up, and else on the two sets, by Welch. With few values t trusts a small spread too much:
// three cases that all fell by 1 would be certain. So its p is never taken below the chance that
// the values sorted themselves that well by luck.
//
// The measures that can fail a build share falseAlarms between them (Bonferroni), and each one's
// interval is drawn at its share. A measure in which nothing varies cannot raise an alarm, so it
// takes no share.

const (
	// falseAlarms is how often equal programs may be called different, in one direction. It leaves
	// room under 5 % for t being only approximate on scores of 0 and 1.
	falseAlarms = 0.04
	// plenty is how many values it takes before "no clear change" says anything.
	plenty = 30
)

// sample gathers values one at a time (Welford), so that memory does not grow with the runs.
type sample struct{ count, mean, squares float64 }

func (s *sample) add(value float64) {
	s.count++
	step := value - s.mean
	s.mean += step / s.count
	s.squares += step * (value - s.mean)
}

// meanVariance is the variance of the sample's mean.
func (s *sample) meanVariance() float64 { return s.squares / (s.count - 1) / s.count }

// estimate is a difference, candidate minus baseline, and how far it can be trusted.
type estimate struct {
	difference, standardError, freedom float64
	// count is the pairs, or the smaller set.
	count float64
	// luck is the least p that the values at hand can support, and bestLuck the least that so many could.
	luck, bestLuck float64
}

// paired takes each pair's difference. changed counts those that are not zero.
func paired(differences sample, changed float64) estimate {
	return estimate{
		difference: differences.mean, standardError: math.Sqrt(differences.meanVariance()),
		freedom: differences.count - 1, count: differences.count,
		luck: math.Exp2(-changed), bestLuck: math.Exp2(-differences.count),
	}
}

func unpaired(baseline, candidate sample) estimate {
	a, b := baseline.meanVariance(), candidate.meanVariance()
	luck := math.Exp(-combin.LogGeneralizedBinomial(baseline.count+candidate.count, baseline.count))
	return estimate{
		difference: candidate.mean - baseline.mean, standardError: math.Sqrt(a + b),
		freedom: (a + b) * (a + b) / (a*a/(baseline.count-1) + b*b/(candidate.count-1)),
		count:   min(baseline.count, candidate.count), luck: luck, bestLuck: luck,
	}
}

// canAlarm reports whether the values could show a difference at all.
func (e estimate) canAlarm() bool {
	return e.luck <= falseAlarms && (e.standardError > 0 || e.difference != 0)
}

// criticalT is the value that Student's t exceeds with a chance below one half. gonum's distuv has it too,
// and would add all its linear algebra to the binary.
func criticalT(freedom, chance float64) float64 {
	return math.Sqrt(freedom/mathext.InvRegIncBeta(freedom/2, 0.5, 2*chance) - freedom)
}

// judge returns the interval's half width, which is NaN if there is none, and what the estimate
// shows, where higher is better. alarms is this measure's share of falseAlarms.
func (e estimate) judge(alarms float64) (margin float64, outcome Outcome) {
	if e.count < 2 || e.bestLuck > alarms {
		return math.NaN(), TooFew
	}
	if e.standardError > 0 {
		margin = e.standardError * criticalT(e.freedom, alarms)
	}
	isClear := math.Abs(e.difference) > margin
	switch {
	case isClear && e.luck > alarms:
		return math.NaN(), TooFew
	case isClear && e.difference < 0:
		return margin, Worse
	case isClear:
		return margin, Better
	case e.count < plenty && e.difference != 0:
		return margin, TooFew
	}
	return margin, Unclear
}
