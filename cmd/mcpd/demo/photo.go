package demo

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math"
	"sync"
)

// The colours of a picture of a hinge.
const wood, grain, brass, dark = 0, 1, 2, 3

// hingePhoto is a cracked brass hinge on wood.
var hingePhoto = sync.OnceValue(func() string {
	return drawHinge(cracked, color.Palette{
		wood: color.RGBA{150, 105, 66, 255}, grain: color.RGBA{134, 91, 55, 255},
		brass: color.RGBA{214, 178, 84, 255}, dark: color.RGBA{66, 50, 28, 255},
	})
})

// hingeDrawing is a whole hinge, as a catalogue shows it.
var hingeDrawing = sync.OnceValue(func() string {
	whole := func(_, _ float64) bool { return false }
	return drawHinge(whole, color.Palette{
		wood: color.White, grain: color.White, brass: color.RGBA{200, 210, 224, 255}, dark: color.RGBA{44, 62, 92, 255},
	})
})

func cracked(x, y float64) bool { return x < -8 && math.Abs(y-x/4-math.Abs(math.Mod(x, 16)+8)) < 1.5 }

// drawHinge returns a PNG in base64.
func drawHinge(crack func(x, y float64) bool, colours color.Palette) string {
	photo := image.NewPaletted(image.Rect(0, 0, 240, 160), colours)
	for row := range 160 {
		for column := range 240 {
			x, y := float64(column-120), float64(row-80)
			onPlate := math.Abs(x) < 70 && math.Abs(y) < 50
			screw := math.Hypot(math.Abs(x)-45, math.Abs(y)-30) < 6
			switch {
			case onPlate && (screw || crack(x, y) || math.Abs(x) == 8):
				photo.SetColorIndex(column, row, dark)
			case onPlate:
				photo.SetColorIndex(column, row, brass)
			case math.Sin(x/3+2*math.Sin(y/25)) > 0.7:
				photo.SetColorIndex(column, row, grain)
			}
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, photo) // a buffer cannot fail
	return base64.StdEncoding.EncodeToString(encoded.Bytes())
}
