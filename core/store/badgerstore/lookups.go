package badgerstore

import (
	"context"
)

// lookup is a lookup key as a commit sees it.
type lookup struct {
	// value is nil if the key is not there.
	keyValue
	// stored says that Badger has the key, and changed that value is yet to be written.
	stored, changed bool
}

func (l *lookup) set(value []byte) { l.value, l.changed = value, true }

// lookup reads a lookup key. Setting the result writes it with the commit.
func (c *commit) lookup(key []byte) (*lookup, error) {
	if l := c.lookups[string(key)]; l != nil {
		return l, nil
	}
	if err := c.store.lookupsVerified(); err != nil {
		return nil, err
	}
	value, err := c.snapshot.value(key)
	if err != nil {
		return nil, err
	}
	if c.lookups == nil {
		c.lookups = map[string]*lookup{}
	}
	l := &lookup{keyValue: keyValue{key, value}, stored: value != nil}
	c.lookups[string(key)] = l
	return l, nil
}

func (c *commit) deleteLookup(key []byte) error {
	l, err := c.lookup(key)
	if err == nil {
		l.set(nil)
	}
	return err
}

// verifyLookups checks the lookup keys in the background, since there may be millions. A key that had
// gone missing would have a record counted twice, so the writes that ask for one wait for the outcome.
func (s *Store) verifyLookups() {
	v := s.current
	v.users.Add(1)
	done := make(chan struct{})
	var err error
	go func() {
		defer close(done)
		defer v.release()
		err = v.scanLookups(func(_, _ []byte) error { return context.Cause(s.lifetime) })
	}()
	s.lookupsVerified = func() error {
		<-done
		return err
	}
}
