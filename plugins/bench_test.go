package plugins_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// The digits of these texts are drawn anew for each copy.
const (
	prose = "Thank you for waiting. I have checked booking ZK0000 for the 00th of May, and the parcel left the Leeds depot at 00:00. " +
		"It should reach you within three working days, and the fee of $00.00 will go back to the card that you paid with.\n\n"
	code       = "def total(rows: list[dict]) -> float:\n    \"\"\"Sum the prices.\"\"\"\n    return sum(row[\"price\"] * 0.00 for row in rows if row.get('id') != 0000)\n\n"
	chinese    = "感谢您的耐心等待。我已经查询了您的订单0000，包裹已于00日离开仓库，预计三个工作日内送达，运费将退回到您的账户。"
	toolResult = `{"booking_id": "ZK0000", "user_id": "ana_lopez_0000", "legs": [{"flight": "MC000", "date": "2027-05-00", "price": 000}], ` +
		`"payment_id": "gift_card_0000000", "created_at": "2027-05-01T00:00:00", "status": "confirmed"}`
	withHits = "Please send the receipt to ana0000@example.org, and charge 4111 1111 1111 1111. "
)

func redraw(rng *rand.Rand, text string) string {
	return strings.Map(func(r rune) rune {
		if r == '0' {
			return '1' + rng.Int32N(9)
		}
		return r
	}, text)
}

func message(role, text string) string {
	return `{"role":"` + role + `","parts":[{"type":"text","content":` + jsonwalk.Quote(text) + `}]}`
}

// BenchmarkRedact gives standard-redaction a request's worth of messages.
func BenchmarkRedact(b *testing.B) {
	rules, rng := standard(b, "{}").Rules(), rand.New(rand.NewPCG(1, 2))
	for _, kind := range [][2]string{
		{"prose", strings.Repeat(prose, 16)},
		{"code", strings.Repeat(code, 28)},
		{"chinese", strings.Repeat(chinese, 24)},
		{"short", prose},
		{"tool-result", toolResult},
		{"two-hits", withHits + prose},
	} {
		b.Run(kind[0], func(b *testing.B) {
			docs := make([]string, 300)
			for i := range docs {
				docs[i] = message("assistant", redraw(rng, kind[1]))
			}
			b.SetBytes(int64(len(docs) * len(docs[0])))
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, redact(b, rules, slices.Clone(docs)))
			}
		})
	}
}

// BenchmarkRedactAwkwardText shows that time stays linear: each pair of sizes should give one speed.
func BenchmarkRedactAwkwardText(b *testing.B) {
	rules, rng := standard(b, "{}").Rules(), rand.New(rand.NewPCG(1, 2))
	for _, kind := range [][2]string{
		{"addresses", "a0@example.org,"},
		{"numbers", "4000 "},
		{"fractions", "0.4000000000000000,"},
		{"assignments", "password=a0&"},
		{"key-headers", pemTop},
		{"quoted-keys", `'password': [`},
		{"backslashes", `\\`},
		{"bare-names", "password="},
		{"blocks", "password: |\n"},
		{"nested-blocks", nestedBlocks(17) + strings.Repeat(strings.Repeat(" ", 17)+"db: a0b0c0\n", 100)},
		{"brackets", "[['password','a']," + strings.Repeat("[", 100)},
		{"fields", `<input type=password a="find('#password').fill('a0') (element: `},
		{"commands", "mysql -u "},
		{"colours", "\x1b[1m"},
		{"markers", "[redacted email]+1 "},
		{"tables", `{'columns':['password'],'rows':[['a0'],`},
		{"rows", `[['user','password'],['a','b0']],`},
		{"manifests", `{'kind':'Secret','data':{'a':`},
		{"arguments", `['mysql','-pa0',`},
		{"open-quotes", "password='a\n"},
	} {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", kind[0], size), func(b *testing.B) {
				doc := jsonwalk.Quote(redraw(rng, strings.Repeat(kind[1], size/len(kind[1]))))
				b.SetBytes(int64(len(doc)))
				for b.Loop() {
					require.NoError(b, redact(b, rules, []string{doc}))
				}
			})
		}
	}
}

// BenchmarkOpen is start-up with the bundled plugins, the first time and from the cache.
func BenchmarkOpen(b *testing.B) {
	for name, cache := range map[string]string{"cold": "", "cached": plugintest.CacheDir()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				host, err := plugins.Open(b.Context(), plugins.Config{CacheDir: cache})
				require.NoError(b, err)
				host.Close()
			}
		})
	}
}

// residentMB includes compiled code, which lies outside Go's heap.
func residentMB(b *testing.B) float64 {
	runtime.GC() // wazero unmaps code in finalizers, which the next collection then follows
	debug.FreeOSMemory()
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		b.Skip("reading resident memory needs Linux")
	}
	kB, err := strconv.ParseFloat(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(b, err)
	return kB / 1024
}

// BenchmarkMemoryOverReloadsAndCalls replaces a Go plugin's file 100 times, then calls the last copy
// a million times. `make soak` runs it. It fails if memory grows by more than one plugin's worth.
func BenchmarkMemoryOverReloadsAndCalls(b *testing.B) {
	f, module := newFolder(b), plugintest.Code(b, "testplugins/national-id")
	f.config.CacheDir = b.TempDir()
	require.NoError(b, f.restart())
	version := uint64(0)
	reload := func(times int) float64 {
		for range times {
			version++
			previous := f.host.Snapshot().Named("ids")
			f.put("ids.wasm", binary.LittleEndian.AppendUint64(append(slices.Clip(module), 0, 10, 1, 'v'), version)) // a custom section
			f.await(func() bool { return f.host.Snapshot().Named("ids") != previous })
			require.NoError(b, redact(b, f.host.Rules(), []string{`"12345678Z"`}))
		}
		time.Sleep(2 * time.Second) // a replaced plugin lingers for one
		return residentMB(b)
	}
	call := func(times int) float64 {
		p, hits := f.host.Snapshot().Named("ids"), wire.Hits{{Before: "my number is ", Text: "12345678Z"}}
		for range times {
			if err := p.Call(b.Context(), wire.Redaction, &hits, &wire.Verdict{}); err != nil {
				b.Fatal(err)
			}
		}
		return residentMB(b)
	}
	for b.Loop() {
		warm, reloaded, called, calledOften := reload(10), reload(100), call(100_000), call(1_000_000)
		b.ReportMetric(warm, "MB-before-reloads")
		b.ReportMetric(reloaded, "MB-after-100-reloads")
		b.ReportMetric(called, "MB-before-calls")
		b.ReportMetric(calledOften, "MB-after-1M-calls")
		require.Less(b, max(reloaded-warm, calledOften-called), 16.0)
	}
}
