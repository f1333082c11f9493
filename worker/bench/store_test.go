package bench

import (
	"bytes"
	"testing"

	"serbench/worker/protocol"
)

// forgetful is a store that loses the end of one value.
type forgetful struct {
	Store
	loses string
}

func (s forgetful) Through(values [][]byte) (int64, error) {
	for i, v := range values {
		if values[i] = bytes.Clone(v); string(v) == s.loses {
			values[i] = values[i][:len(v)-1]
		}
	}
	return int64(len(values)), nil
}

func TestEveryByteMustComeBackFromRedis(t *testing.T) {
	encoded := append(make([][]byte, 2*protocol.RedisKeys), []byte("last"))
	if memory, err := through(forgetful{loses: "nothing"}, encoded); err != nil || memory != int64(len(encoded)) {
		t.Errorf("a sound store: %d, %v", memory, err)
	}
	if _, err := through(forgetful{loses: "last"}, encoded); err == nil {
		t.Error("a lost byte went unnoticed")
	}
}
