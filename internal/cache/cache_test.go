package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func key(n byte) string { return Key(append([]byte{n}, make([]byte, 15)...)) }

func put(t *testing.T, c Cache, n byte) string {
	t.Helper()
	dir, err := c.Put(key(n), func(dir string) error { return os.WriteFile(filepath.Join(dir, "f"), make([]byte, 100_000), 0o600) })
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestADamagedEntryIsMadeAgain(t *testing.T) {
	c := Cache{t.TempDir()}
	if _, err := c.Put(key(1), func(string) error { return errors.New("cut short") }); err == nil {
		t.Fatal("no error")
	}
	if _, ok := c.Get(key(1)); ok {
		t.Fatal("an unfinished entry was found")
	}
	if err := os.Truncate(filepath.Join(put(t, c, 1), "f"), 10); err != nil {
		t.Fatal(err)
	}
	if _, ok := c.Get(key(1)); ok {
		t.Fatal("a damaged entry was found")
	}
	put(t, c, 1)
	put(t, c, 1) // as a second run would
	if _, ok := c.Get(key(1)); !ok {
		t.Fatal("the new entry was not found")
	}
}

func TestTrimAndCleanRemoveOnlyEntries(t *testing.T) {
	c := Cache{t.TempDir()}
	mine := filepath.Join(c.Dir, "thesis.txt")
	if err := os.WriteFile(mine, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for n, age := range []time.Duration{0, time.Minute, 48 * time.Hour} {
		if err := os.Chtimes(put(t, c, byte(n)), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	c.trim(150_000, time.Now().Add(-time.Hour))
	for n, want := range []bool{true, true, false} { // the second is over the limit, but may be in use
		if _, ok := c.Get(key(byte(n))); ok != want {
			t.Errorf("after trimming, entry %d is there: %t", n, ok)
		}
	}
	if freed, err := c.Clean(); err != nil || freed < 200_000 {
		t.Errorf("Clean = %d, %v", freed, err)
	}
	if left, _ := os.ReadDir(c.Dir); len(left) != 1 || left[0].Name() != "thesis.txt" {
		t.Errorf("left: %v", left)
	}
}

func TestAllOfAKeysContentCounts(t *testing.T) {
	const commit = "revision 1234567890abcdef1234567890abcdef1234567"
	if Key(commit+"8") == Key(commit+"9") {
		t.Error("two commits that differ in their last digit share an entry")
	}
}
