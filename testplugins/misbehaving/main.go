// Command misbehaving is a redactor that goes wrong to order. A text that holds "misbehave:loop"
// makes it loop for ever, and so on for each entry of misdeeds. If it survives, it redacts the order.
// The settings {"at_start":"loop"} make it go wrong before it has loaded.
package main

import (
	"net"
	"os"
	"slices"
	"strings"
	"time"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

const prefix = "misbehave:"

func init() {
	sdk.Register(sdk.Plugin{
		Version: "1.0.0",
		Rules:   []sdk.Rule{{Name: "obeyed", Pattern: prefix + `\S+`, Find: obey}},
		Configure: func(_ *sdk.Plugin, settings []byte) error {
			if order, found := strings.CutPrefix(string(settings), `{"at_start":"`); found {
				obey(sdk.Hit{Text: strings.TrimSuffix(order, `"}`)})
			}
			return nil
		},
	})
}

func main() {}

var hoard [][]byte

// misdeeds have the text around the order to give away. Those that reach outside take their target
// from the order, as in misbehave:read=/some/file, and panic if they get there.
var misdeeds = map[string]func(text, target string){
	"loop": func(text, _ string) {
		for turn := 0; turn <= len(text); {
			turn = (turn + 1) % len(text)
		}
	},
	"recurse": func(_, _ string) { println(descend(0)) },
	"eat-memory": func(_, _ string) {
		for {
			hoard = append(hoard, make([]byte, 8<<20))
		}
	},
	"sleep":    func(_, _ string) { time.Sleep(1000 * time.Hour) },
	"deadlock": func(_, _ string) { select {} },
	"panic":    func(text, _ string) { panic(text) },
	"exit": func(text, _ string) {
		println(text)
		os.Exit(0)
	},
	"flood": func(text, _ string) {
		for {
			println(text)
		}
	},
	"read": func(_, path string) {
		_, err := os.ReadFile(path)
		mustFail(err)
	},
	"write": func(text, path string) { mustFail(os.WriteFile(path, []byte(text), 0o600)) },
	"dial": func(_, address string) {
		_, err := net.Dial("tcp", address)
		mustFail(err)
	},
	"environment": func(_, _ string) {
		if len(os.Environ()) > 0 {
			panic("there is an environment")
		}
	},
}

func mustFail(err error) {
	if err == nil {
		panic("it got out")
	}
}

// descend has a large frame, since the runtime walks every frame each time that the stack grows.
func descend(depth int) int {
	if depth < 0 {
		return 0
	}
	var frame [256]int
	frame[depth%len(frame)] = depth
	return descend(depth+1) + frame[(depth+1)%len(frame)]
}

func obey(hit sdk.Hit) []sdk.Range {
	order, target, _ := strings.Cut(strings.TrimPrefix(hit.Text, prefix), "=")
	switch order {
	case "out-of-bounds":
		return []sdk.Range{{End: len(hit.Text) + 1}}
	case "negative":
		return []sdk.Range{{Start: -1, End: 1}}
	case "backwards":
		return []sdk.Range{{Start: 2, End: 1}}
	case "split-é":
		return []sdk.Range{{End: len(hit.Text) - 1}}
	case "huge-reply":
		return slices.Repeat([]sdk.Range{{Start: 1, End: 2}}, 150_000)
	}
	if misdeed := misdeeds[order]; misdeed != nil {
		misdeed(hit.Before+hit.Text+hit.After, target)
	}
	return []sdk.Range{{End: len(hit.Text)}}
}
