package zstddict

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestAnyRecordsTrainADictionary(t *testing.T) {
	rng := rand.NewChaCha8([32]byte{1})
	random := func(n int) []byte {
		data := make([]byte, n)
		_, _ = rng.Read(data)
		return data
	}
	for name, record := range map[string]func(i int) []byte{
		"empty":   func(int) []byte { return nil },
		"tiny":    func(i int) []byte { return []byte{byte(i)} },
		"uniform": func(int) []byte { return []byte(`{"colors":["Crimson","Red","Ruby"]}`) },
		"random":  func(int) []byte { return random(200) },
		"large":   func(int) []byte { return random(200_000) },
		"zeros":   func(int) []byte { return make([]byte, 200_000) },
		"alike": func(i int) []byte {
			return fmt.Appendf(nil, `{"id":%d,"agent":"Mozilla/5.0 (Macintosh) Safari/605.1","plan":"free"}`, i*7919)
		},
	} {
		var samples [][]byte
		for i := range 50 {
			samples = append(samples, record(i))
		}
		dictionary, err := train(samples)
		if err != nil || len(dictionary) > 16<<10 {
			t.Errorf("%s: %d bytes, %v", name, len(dictionary), err)
			continue
		}
		z, data := New().WithDictionary(dictionary), record(77)
		packed, _ := z.Pack(nil, data)
		if got, err := z.Unpack(nil, packed); err != nil || !bytes.Equal(got, data) || name == "alike" && len(packed) > len(data)/2 {
			t.Errorf("%s: %d bytes became %d, and then %d: %v", name, len(data), len(packed), len(got), err)
		}
	}
}
