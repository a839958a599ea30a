package demo

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"sync"
)

// receipt is a PDF of one page, in base64.
var receipt = sync.OnceValue(func() string {
	const page = "BT /F1 20 Tf 40 240 Td (Larch & Loom) Tj /F1 12 Tf 0 -40 Td (Credit note for a damaged wardrobe) Tj " +
		"0 -20 Td (Refunded to the original means of payment: GBP 40.00) Tj ET"
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 420 298] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(page), page),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
	}
	file := bytes.NewBufferString("%PDF-1.4\n")
	offsets := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, body := range objects {
		offsets = fmt.Appendf(offsets, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, body)
	}
	const ending = "%strailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n"
	fmt.Fprintf(file, ending, offsets, len(objects)+1, file.Len())
	return base64.StdEncoding.EncodeToString(file.Bytes())
})
