package chunkfile

// Backlog is the packing that is due. A file's number is -1 for none.
type Backlog struct {
	// Next is the file to pack with care.
	Next int64
	// Overdue is the one to pack in haste, since full files are coming faster than they are packed.
	Overdue int64
}

const (
	// A file is packed again when its rest has leastRestBytes, and an eighth of what its pages have.
	leastRestBytes = 256 << 10
	pagesPerRest   = 8
	// mostRestBytes is what full files may have that is not compressed.
	mostRestBytes = 4 * fileBytes
)

// Backlog says what to pack of the row up to a position. Old files come first.
func (w *Writer) Backlog(committed int64) Backlog {
	w.mu.Lock()
	defer w.mu.Unlock()
	due, restBytes := Backlog{-1, -1}, int64(0)
	earliest := func(file *int64, number int64) {
		if *file < 0 || number < *file {
			*file = number
		}
	}
	for number, s := range w.shapes {
		rest := min(s.length, committed-number*fileBytes) - s.Packed
		isFull := committed > (number+1)*fileBytes
		hasRest := rest >= leastRestBytes && (isFull || rest >= s.Packed/pagesPerRest)
		if hasRest || s.IsHasty && !s.IsBlank {
			earliest(&due.Next, number)
		}
		if hasRest && isFull {
			earliest(&due.Overdue, number)
			restBytes += rest
		}
	}
	if restBytes < mostRestBytes {
		due.Overdue = -1
	}
	return due
}
