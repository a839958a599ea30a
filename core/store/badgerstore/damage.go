package badgerstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// damageFile has the first damage that was found, so that a restart does not make the store look sound.
const damageFile = "DAMAGED"

const remedy = "Restore a backup into a new folder with `mcpd restore`, or stop the server and save what " +
	"is sound with `mcpd salvage`"

func damageError(finding string) error {
	return core.Errorf(core.ErrDamaged, "the store is damaged: %s. %s", finding, remedy)
}

// damaged reports damage. From then on the store is not ready, though what is sound can still be read
// and added to.
func (s *Store) damaged(format string, args ...any) error {
	finding := fmt.Sprintf(format, args...)
	err := damageError(finding)
	if s.damage.CompareAndSwap(nil, &err) {
		s.options.Log.Error(err.Error())
		if failure := writeWhole(filepath.Join(s.options.Dir, damageFile), []byte(finding)); failure != nil {
			s.options.Log.Error("the damage could not be recorded", "error", failure)
		}
	}
	return err
}

// recallDamage takes up what an earlier process found.
func (s *Store) recallDamage() error {
	finding, err := os.ReadFile(filepath.Join(s.options.Dir, damageFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	damage := damageError(string(finding))
	s.damage.Store(&damage)
	s.options.Log.Error(damage.Error())
	return err
}

// clearDamage follows a check that found everything sound, as after a fault of the disk that has passed.
func (s *Store) clearDamage() error {
	s.damage.Store(nil)
	return os.RemoveAll(filepath.Join(s.options.Dir, damageFile))
}

// unreadable reports a partition that is not as it was written.
func (v *snapshot) unreadable(number uint32) error {
	if v.isLive(number) && !v.entry(number).trace().IsZero() {
		return v.store.damaged("the records of run %s cannot be read", v.entry(number).trace())
	}
	return v.store.damaged("the records of partition %d cannot be read", number)
}

// decoded returns the error of a codec that has read some of a partition.
func (v *snapshot) decoded(c *codec.Codec, number uint32) error {
	if c.Failed {
		return v.unreadable(number)
	}
	return nil
}
