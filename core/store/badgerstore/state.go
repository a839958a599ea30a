package badgerstore

import (
	"bytes"
	"context"
	"time"

	"github.com/mcpd/mcpd/core"
)

func stateKey(key string) []byte { return append([]byte{statePrefix}, key...) }

func (c *commit) setState(key string, value []byte) error {
	if len(value) > longestValue {
		return core.Errorf(core.ErrTooLarge, "the state %s is longer than %d bytes", key, longestValue)
	}
	c.set(stateKey(key), append([]byte{}, value...))
	return nil
}

// State implements core.Coordinator.
func (s *Store) State(_ context.Context, key string) ([]byte, error) {
	return reading(s, func(v *snapshot) ([]byte, error) { return bytes.Clone(v.resident.get(stateKey(key))), nil })
}

// SetState implements core.Coordinator.
func (s *Store) SetState(ctx context.Context, key string, value []byte) error {
	return s.update(ctx, func(c *commit) error { return c.setState(key, value) })
}

// InitState implements core.Coordinator.
func (s *Store) InitState(ctx context.Context, key string, value []byte) (stored []byte, err error) {
	err = s.update(ctx, func(c *commit) error {
		stored = bytes.Clone(c.resident.get(stateKey(key)))
		if stored == nil {
			stored = value
			return c.setState(key, value)
		}
		return nil
	})
	return stored, err
}

// Lease implements core.Coordinator. The data folder's lock leaves this server alone with every job.
func (*Store) Lease(context.Context, string, time.Duration) (bool, error) { return true, nil }

// States returns all that SetState and InitState have stored.
func (s *Store) States(context.Context) (map[string][]byte, error) {
	return reading(s, func(v *snapshot) (map[string][]byte, error) {
		states := map[string][]byte{}
		for key, value := range v.resident.withPrefix(statePrefix) {
			states[string(key[1:])] = bytes.Clone(value)
		}
		return states, nil
	})
}
