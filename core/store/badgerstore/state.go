package badgerstore

import (
	"context"
	"time"
)

func stateKey(key string) []byte { return append([]byte{statePrefix}, key...) }

// setKeys writes keys outside partitions. A nil value deletes.
func (s *Store) setKeys(ctx context.Context, values map[string][]byte) error {
	return s.exclusively(ctx, func(w *writer) error {
		return w.commit(func(c *commit) error {
			c.extras = values
			return nil
		})
	})
}

// State implements core.Coordinator.
func (s *Store) State(_ context.Context, key string) ([]byte, error) {
	return reading(s, func(v *snapshot) ([]byte, error) { return v.value(stateKey(key)) })
}

// SetState implements core.Coordinator.
func (s *Store) SetState(ctx context.Context, key string, value []byte) error {
	return s.setKeys(ctx, map[string][]byte{string(stateKey(key)): append([]byte{}, value...)})
}

// InitState implements core.Coordinator.
func (s *Store) InitState(ctx context.Context, key string, value []byte) (stored []byte, err error) {
	err = s.exclusively(ctx, func(w *writer) error {
		return w.commit(func(c *commit) (err error) {
			if stored, err = c.extra(stateKey(key)); stored == nil && err == nil {
				stored, c.extras[string(stateKey(key))] = value, append([]byte{}, value...)
			}
			return err
		})
	})
	return stored, err
}

// Lease implements core.Coordinator. The folder's lock leaves this server alone with every job.
func (*Store) Lease(context.Context, string, time.Duration) (bool, error) { return true, nil }

// States returns all that SetState and InitState have stored.
func (s *Store) States(context.Context) (map[string][]byte, error) {
	return reading(s, func(v *snapshot) (map[string][]byte, error) {
		states := map[string][]byte{}
		return states, v.scan([]byte{statePrefix}, func(key, value []byte) error {
			states[string(key[1:])] = append([]byte{}, value...)
			return nil
		})
	})
}
