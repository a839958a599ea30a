package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func TestTheCheckLetterDecides(t *testing.T) {
	for id, valid := range map[string]bool{
		"12345678Z": true, "12.345.678-z": true, "X1234567L": true, "Y-1234567-X": true,
		"12345678A": false, "12345679Z": false, "Z1234567L": false,
	} {
		require.Equal(t, valid, hasCheckLetter(sdk.Hit{Text: id}), id)
	}
}
