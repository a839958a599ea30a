// Package storetest holds the suite that every core.Store passes, and the naive Store that the
// suite's random cases compare it with.
package storetest

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

// Backend makes an empty place for data, such as a folder or a database, and returns the function
// that opens a Store on it. The suite closes each Store before it opens the next.
// indexLimit is Traits.IndexLimit.
type Backend func(t *testing.T, indexLimit int) (open func() core.Store)

// Run checks a backend. The cases share one place, each in a project of its own, so each also
// shows that it sees nothing of the others.
func Run(t *testing.T, backend Backend) { run(t, backend, false) }

// RunBriefly is Run with one short random history and the groups side by side, for a backend
// whose every query takes milliseconds.
func RunBriefly(t *testing.T, backend Backend) { run(t, backend, true) }

func run(t *testing.T, backend Backend, isBrief bool) {
	for group, cases := range map[string][]func(*harness){
		"run": runCases, "storage": storageCases, "search": searchCases, "rank": rankCases, "list": listCases,
		"signal": signalCases, "tally": tallyCases, "group": groupCases, "erase": eraseCases, "state": stateCases,
		"document": documentCases, "rule": ruleCases, "random": randomCases,
	} {
		t.Run(group, func(t *testing.T) {
			if isBrief {
				t.Parallel()
			}
			runGroup(t, backend, isBrief, cases)
		})
	}
}

// runGroup gives each case a project in one place. Groups do not share it, as a purge visits every project.
func runGroup(t *testing.T, backend Backend, isBrief bool, cases []func(*harness)) {
	shared := newPlace(t, backend, 0)
	shared.isBrief = isBrief
	for _, check := range cases {
		name := runtime.FuncForPC(reflect.ValueOf(check).Pointer()).Name()
		name = name[strings.LastIndexByte(name, '.')+1:]
		t.Run(name, func(t *testing.T) {
			check(&harness{T: t, place: shared, backend: backend, project: name})
		})
	}
}

// place is the open Store of one place, and the pipeline in front of it.
type place struct {
	open     func() core.Store
	store    core.Store
	pipeline *ingest.Pipeline
	isBrief  bool
}

func newPlace(t *testing.T, backend Backend, indexLimit int) *place {
	p := &place{open: backend(t, indexLimit)}
	p.start(t)
	t.Cleanup(func() { require.NoError(t, p.store.Close()) })
	return p
}

func (p *place) start(t *testing.T) {
	p.store = p.open()
	pipeline, err := ingest.New(t.Context(), ingest.Config{Store: p.store})
	require.NoError(t, err)
	p.pipeline = pipeline
}
