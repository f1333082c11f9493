package bench

import (
	"bytes"
	"errors"
	"slices"

	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Store is a Redis server with [protocol.RedisKeys] keys to use. It is an interface
// so that only the workers that need the client link it.
type Store interface {
	// Room returns an error unless values of these sizes can be stored without harm.
	Room(sizes ...int64) error
	Set(key int, value []byte) error
	Get(key int) ([]byte, error)
	// Through replaces values with what comes back, and returns the memory they took.
	Through(values [][]byte) (memory int64, err error)
	Clear() error
}

// Dial adapts a function that connects to a store.
func Dial[S Store](connect func(protocol.Redis) (S, error)) func(protocol.Redis) (Store, error) {
	return func(c protocol.Redis) (Store, error) { return connect(c) }
}

// through sends encoded values through the store a few at a time, checks that every
// byte comes back, and returns the memory that they took.
func through(s Store, encoded [][]byte) (memory int64, err error) {
	for sent := range slices.Chunk(encoded, protocol.RedisKeys) {
		got := slices.Clone(sent)
		n, err := s.Through(got)
		if err != nil {
			return 0, err
		}
		if !slices.EqualFunc(sent, got, bytes.Equal) {
			return 0, errors.New("GET returned other bytes than SET was given")
		}
		memory += n
	}
	return memory, nil
}

// storeInRedis proves that a unit's bytes come back from the server.
func storeInRedis[T any](b *Bench[T], _ unit.Unit, p *proof) error {
	s, err := b.redis()
	if err == nil {
		p.RedisBytes, err = through(s, p.encoded)
	}
	return err
}
