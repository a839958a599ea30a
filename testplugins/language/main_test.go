package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLanguageOf(t *testing.T) {
	for text, want := range map[string]string{
		"Where is my parcel?":       "en",
		"Où est mon colis ?":        "fr",
		"Wo ist mein Paket?":        "de",
		"¿Dónde está mi paquete?":   "es",
		"Dove è il mio pacco?":      "it",
		"Onde está o meu pacote?":   "pt",
		"Waar is mijn pakket?":      "nl",
		"私の荷物はどこですか":                "ja",
		"我的包裹在哪里":                   "zh",
		"제 소포는 어디에 있나요":             "ko",
		"What is the meaning of 包?": "en",
		"Где моя посылка?":          "",
		"A-1042":                    "",
		"la que":                    "",
	} {
		require.Equal(t, want, strings.Join(languageOf(text), ","), text)
	}
}
