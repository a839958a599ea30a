package meter_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/mcpd/mcpd/plugins/plugintest"
	"github.com/mcpd/mcpd/plugins/sandbox/meter"
)

// The operands here are made of 0x03, the code of loop. If one were taken for an instruction, the
// charge would be written into the middle of it.
var awkward = slices.Concat(
	[]byte{0x41, 0x03, 0x28, 0x02, 0x03, 0x1a},                         // i32.load
	[]byte{0x43, 3, 3, 3, 3, 0x1a, 0x44, 3, 3, 3, 3, 3, 3, 3, 3, 0x1a}, // f32.const, f64.const
	[]byte{0x02, 0x40, 0x41, 0x03, 0x0e, 0x03, 0, 0, 0, 0, 0x0b},       // br_table
	[]byte{0x41, 3, 0x41, 3, 0x41, 3, 0x1c, 1, 0x7f, 0x1a},             // select with a type
	[]byte{0x41, 0x80, 0x20, 0x41, 3, 0x41, 3, 0xfc, 10, 0, 0},         // memory.copy
	[]byte{0x41, 3, 0xfd, 12}, slices.Repeat([]byte{3}, 16),            // v128.const
	[]byte{0xfd, 84, 0, 3, 3, 0xfd, 0xa0, 0x01, 0xfd, 27, 3, 0x1a},                 // load8_lane, i32x4.abs, extract_lane
	[]byte{0x03, 0x40, 0x20, 0, 0x41, 1, 0x6b, 0x22, 0, 0x0d, 0, 0x0b, 0x42, 0x2a}, // count down, and return 42
)

func TestAMeteredModuleGivesTheSameAnswerAndTicksWithItsWork(t *testing.T) {
	code, tick, err := meter.Instrument(plugintest.Tiny{Answer: awkward}.Code())
	require.NoError(t, err)
	ticks := 0
	ctx := experimental.WithFunctionListenerFactory(t.Context(), experimental.FunctionListenerFactoryFunc(
		func(f api.FunctionDefinition) experimental.FunctionListener {
			if f.Index() != tick {
				return nil
			}
			return experimental.FunctionListenerFunc(func(context.Context, api.Module, api.FunctionDefinition, []uint64, experimental.StackIterator) {
				ticks++
			})
		}))
	runtime := wazero.NewRuntime(ctx)
	defer func() { require.NoError(t, runtime.Close(ctx)) }()
	module, err := runtime.Instantiate(ctx, code)
	require.NoError(t, err)

	for turns, wantTicks := range map[uint64]int{10: 0, 10_000_000: 38} {
		ticks = 0
		results, err := module.ExportedFunction("mcpd_redaction").Call(ctx, turns)
		require.NoError(t, err)
		require.Equal(t, []uint64{42}, results)
		require.InDelta(t, wantTicks, ticks, 2)
	}
}

func FuzzMeteringKeepsAValidFunctionValid(f *testing.F) {
	f.Add(awkward)
	f.Fuzz(func(t *testing.T, body []byte) {
		code := plugintest.Tiny{Answer: body}.Code()
		_, _, _ = meter.Instrument(append([]byte("\x00asm\x01\x00\x00\x00"), body...)) // any bytes, as sections
		metered, _, err := meter.Instrument(code)
		if err != nil {
			return
		}
		runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
		defer func() { require.NoError(t, runtime.Close(t.Context())) }()
		if _, err := runtime.CompileModule(t.Context(), code); err == nil {
			_, err = runtime.CompileModule(t.Context(), metered)
			require.NoError(t, err)
		}
	})
}
