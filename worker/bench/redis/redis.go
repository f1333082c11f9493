// Package redis stores encoded records in a real Redis server, which may be one that
// the user depends on.
//
// It touches a few keys of its own and nothing else. They are numbered under a
// prefix that is unique to the run, so they can be deleted without searching, and
// each has a TTL in case the run is killed.
package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"serbench/worker/protocol"
)

const (
	ttl = 15 * time.Minute
	// maxValue is the largest string that Redis takes by default.
	maxValue = 512 << 20
)

// A Store is a connection and its keys.
type Store struct {
	client *redis.Client
	keys   []string
	secret string
	room   int64 // as in [protocol.Redis]
}

// Connect checks that the server answers.
func Connect(c protocol.Redis) (*Store, error) {
	o, err := Options(c.Addr)
	if err != nil {
		return nil, err
	}
	if c.Password != "" {
		o.Password = c.Password
	}
	if c.DB != nil {
		o.DB = *c.DB
	}

	s := &Store{client: redis.NewClient(o), secret: o.Password, room: c.Room}
	for i := range protocol.RedisKeys {
		s.keys = append(s.keys, c.Prefix+strconv.Itoa(i))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// The keys share a hash tag, so in a cluster one node has them all.
	err = s.client.Get(ctx, s.keys[0]).Err()
	if owner, moved := MovedTo(err, o.Addr); moved {
		_ = s.client.Close() // it has served its purpose
		o.Addr = owner
		s.client = redis.NewClient(o)
		err = s.client.Get(ctx, s.keys[0]).Err()
	}
	if IsReply(err, "NOPERM") {
		err = fmt.Errorf("%w; if your user is confined to some keys, give -redis-prefix", err)
	}
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, errors.Join(fmt.Errorf("cannot use Redis at %s: %s", o.Addr, s.describe(err)), s.client.Close())
	}
	return s, nil
}

// Options returns those for one connection to the server at host:port, or at a URL.
func Options(address string) (*redis.Options, error) {
	redis.SetLogger(silent{})
	if !strings.Contains(address, "://") {
		address = "redis://" + address
	}
	o, err := redis.ParseURL(address)
	if err != nil {
		// The error would quote the address, and so a password in it.
		return nil, ErrAddress
	}
	o.PoolSize, o.MaxRetries = 1, -1 // a retry would hide in a timing
	o.ReadTimeout, o.WriteTimeout = 30*time.Second, 30*time.Second
	setNewerOptions(o)
	return o, nil
}

// ErrAddress is the error for an address that can't be read.
var ErrAddress = errors.New("-redis-addr must be host:port, or a redis:// or rediss:// URL")

func (s *Store) describe(err error) string { return WithoutPassword(err, s.secret) }

// WithoutPassword returns an error's text. A server may quote the command that it refused.
func WithoutPassword(err error, password string) string {
	if password == "" {
		return err.Error()
	}
	return strings.ReplaceAll(err.Error(), password, "(password)")
}

// blame tells a server that is gone, which ends the run, from one that refused a value.
func (s *Store) blame(what string, err error) error {
	if err == nil {
		return nil
	}
	if !s.answers() {
		return protocol.Halt(fmt.Errorf("the Redis server stopped answering: %s", s.describe(err)))
	}
	return fmt.Errorf("%s failed, though the server still answers: %s", what, s.describe(err))
}

// answers reports whether the server is still there. One that refuses a value may send its
// error and hang up while the value is being written. The next two commands can then fail
// on what is left of that connection.
func (s *Store) answers() bool {
	for range 3 {
		err := s.client.Ping(context.Background()).Err()
		if IsReply(err, "NOPERM") {
			return true
		}
		if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			return err == nil
		}
	}
	return false
}

// info returns nothing if the server refuses INFO.
func (s *Store) info(section string) (map[string]string, error) {
	text, err := s.client.Info(context.Background(), section).Result()
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		fields[name] = value
	}
	return fields, protocol.Halt(protocol.Halted(s.blame("INFO", err)))
}

// Version returns the server's name and version.
func (s *Store) Version() (string, error) {
	fields, err := s.info("server")
	if v := fields["valkey_version"]; v != "" {
		return "Valkey " + v, err
	}
	return "Redis " + cmp.Or(fields["redis_version"], "of an unknown version"), err
}

// Room returns an error unless the server can hold values of the given sizes without
// evicting anything.
func (s *Store) Room(sizes ...int64) error {
	need := int64(0)
	for _, size := range sizes {
		if size > maxValue {
			return fmt.Errorf("a value of %.0f MB is over Redis's limit of 512 MiB", float64(size)/1e6)
		}
		// While it is replaced or read, a value is also in a client's buffers, which
		// count too; and the allocator rounds up.
		need += 4*size + 256
	}
	fields, err := s.info("memory")
	if err != nil {
		return err
	}
	limit, limitErr := strconv.ParseInt(fields["maxmemory"], 10, 64)
	used, usedErr := strconv.ParseInt(fields["used_memory"], 10, 64)
	tooLittle := func(free int64, how string) error {
		return protocol.NoRoomError{Reason: fmt.Sprintf("it would need %.1f MB, and the server has %.1f MB to spare %s", float64(need)/1e6, float64(max(free, 0))/1e6, how)}
	}
	switch free, tells := limit-limit/20-used, limitErr == nil && usedErr == nil; {
	case !tells && s.room == 0:
		return errors.New("it does not tell its memory limit, so writing could evict your keys; say how much is free with a flag such as -redis-room 200MB")
	case tells && limit > 0 && need > free:
		return tooLittle(free, "under its maxmemory")
	case s.room > 0 && need > s.room:
		return tooLittle(s.room, "by -redis-room")
	}
	return nil
}

// Set stores a value under the i-th key.
func (s *Store) Set(i int, value []byte) error {
	if err := s.client.Set(context.Background(), s.keys[i], value, ttl).Err(); err != nil {
		return s.blame(fmt.Sprintf("SET of %d bytes, which may be over the server's limit,", len(value)), err)
	}
	return nil
}

// Get returns the value under the i-th key.
func (s *Store) Get(i int) ([]byte, error) {
	value, err := s.client.Get(context.Background(), s.keys[i]).Bytes()
	return value, s.blame("GET", err)
}

// Through stores values, no more than there are keys, and replaces each with what
// comes back. It returns the memory that the server says they took, or 0 if it won't.
func (s *Store) Through(values [][]byte) (memory int64, err error) {
	var sizes []int64
	for _, v := range values {
		sizes = append(sizes, int64(len(v)))
	}
	if err := cmp.Or(s.Clear(), s.Room(sizes...)); err != nil {
		return 0, err
	}
	if len(values) == 1 {
		err = s.Set(0, values[0])
	} else {
		_, err = s.client.Pipelined(context.Background(), func(p redis.Pipeliner) error {
			for i, v := range values {
				p.Set(context.Background(), s.keys[i], v, ttl)
			}
			return nil
		})
		err = s.blame("SET", err)
	}
	if err != nil {
		return 0, err
	}

	ctx, p := context.Background(), s.client.Pipeline()
	gets, usages := make([]*redis.StringCmd, len(values)), make([]*redis.IntCmd, len(values))
	for i := range values {
		gets[i], usages[i] = p.Get(ctx, s.keys[i]), p.MemoryUsage(ctx, s.keys[i])
	}
	_, _ = p.Exec(ctx) // each command has its own error
	for i := range values {
		if values[i], err = gets[i].Bytes(); err != nil {
			return 0, s.blame("GET", err)
		}
		memory += usages[i].Val()
	}
	return memory, nil
}

// Clear deletes the keys.
func (s *Store) Clear() error {
	return s.blame("DEL", s.client.Del(context.Background(), s.keys...).Err())
}

// Close ends the connection.
func (s *Store) Close() error { return s.client.Close() }
