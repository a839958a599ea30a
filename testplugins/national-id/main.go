// Command national-id redacts Spanish identity numbers: a citizen's DNI and a foreigner's NIE.
// Each ends in a check letter, so an order number of the same shape is nearly always left alone.
package main

import (
	"strconv"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{
		Version:     "1.0.0",
		Description: "Masks Spanish DNI and NIE numbers.",
		Rules: []sdk.Rule{
			{Name: "dni", Pattern: `\b\d\d\.?\d{3}\.?\d{3}-?[A-Za-z]\b`, Check: hasCheckLetter},
			{Name: "nie", Pattern: `\b[XYZxyz]-?\d{7}-?[A-Za-z]\b`, Check: hasCheckLetter},
		},
	})
}

func main() {}

// asDigits drops the punctuation, and reads a NIE's first letter as the digit that it stands for.
var asDigits = strings.NewReplacer(".", "", "-", "", "X", "0", "Y", "1", "Z", "2")

func hasCheckLetter(hit sdk.Hit) bool {
	id := strings.ToUpper(hit.Text)
	number, err := strconv.Atoi(asDigits.Replace(id[:len(id)-1]))
	return err == nil && id[len(id)-1] == "TRWAGMYFPDXBNJZSQVHLCKE"[number%23]
}
