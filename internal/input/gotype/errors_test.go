package gotype

import (
	"strings"
	"testing"
)

func TestABinaryOlderThanTheUsersGoSaysToRebuildIt(t *testing.T) {
	for _, c := range []struct {
		built, users string
		works        bool
	}{
		{"go1.26.8", "go1.27.3", false},
		{"go1.26.8 X:jsonv2", "go1.27rc1", false},
		{"go1.26.2", "go1.26.8", true},
		{"go1.27.3", "go1.26.8", true},
	} {
		if err := CheckGoVersion(c.built, c.users); (err == nil) != c.works || err != nil && !strings.Contains(err.Error(), "rebuild serbench") {
			t.Errorf("built with %s, and run with %s: %v", c.built, c.users, err)
		}
	}
}
