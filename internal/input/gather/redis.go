package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"serbench/internal/input/sample"
	"serbench/internal/printable"
	client "serbench/worker/bench/redis"
)

// The server may be one that a business depends on, so it gets little work at a time.
const (
	// scanCount is how many keys one SCAN looks at.
	scanCount = 200
	// batchBytes is the most that is asked for at once, unless one value is larger.
	batchBytes = 1 << 20
	// leastPause follows each batch. The pause is longer if the batch took longer, so
	// the server spends at most half of its time on this.
	leastPause = 2 * time.Millisecond
	// mostScanned ends the search for a pattern that hardly any key matches.
	mostScanned = 5_000_000
)

// A Server is a Redis server or cluster, and the keys to read there.
type Server struct {
	URL      string
	Password string // used if the URL has none
	Match    string
}

// IsRedisURL reports whether text names a server.
func IsRedisURL(text string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(text), "://")
	return found && (scheme == "redis" || scheme == "rediss")
}

// A node is one server, and how far its keys have been scanned.
type node struct {
	*redis.Client
	cursor uint64
}

// A sampler is one search for values.
type sampler struct {
	Harvest
	Limits
	match string
	seen  map[string]bool // SCAN may return a key twice

	otherTypes, forbidden int
}

// Redis reads string values until it has enough. It sends no command that writes. Neither its errors nor
// its notes have the password or the name of a key.
func Redis(ctx context.Context, server Server, l Limits, progress func(done float64)) (*Harvest, error) {
	o, err := client.Options(server.URL)
	if err != nil {
		return nil, errors.New("-data is not a valid Redis URL, such as redis://user@host:6379/0")
	}
	o.Password = cmp.Or(o.Password, server.Password)
	s := &sampler{Limits: l, match: cmp.Or(server.Match, "*"), seen: map[string]bool{}}
	isAll, err := s.run(ctx, o, progress)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("cannot read from Redis at %s: %s", o.Addr, client.WithoutPassword(err, o.Password))
	}
	if s.From = "a sample of the matching keys in Redis"; isAll {
		s.From = "all the matching keys in Redis"
	}
	s.note(s.otherTypes, "matching key", "The sample leaves out %s of other types than string.")
	s.note(s.forbidden, "matching key", "The sample leaves out %s that the Redis user may not read.")
	if s.noteTooLarge(); !isAll && !s.isFull(l) {
		s.Notes = append(s.Notes, fmt.Sprintf("The search ended after about %s keys.", printable.Int(mostScanned)))
	}
	if len(s.Items) == 0 {
		return nil, errors.New(strings.Join(append([]string{fmt.Sprintf("no string value matches %q in database %d.", s.match, o.DB)}, s.Notes...), " "))
	}
	return &s.Harvest, nil
}

// run takes the nodes in turns, so that each has its share of the sample.
func (s *sampler) run(ctx context.Context, o *redis.Options, progress func(float64)) (isAll bool, err error) {
	addresses, err := s.masters(ctx, o)
	if err != nil {
		return false, err
	}
	var nodes []*node
	for _, address := range addresses {
		own := *o
		own.Addr = address
		n := &node{Client: redis.NewClient(&own)}
		defer n.Close()
		nodes = append(nodes, n)
	}
	for scanned := 0; len(nodes) > 0; scanned += scanCount {
		if s.isFull(s.Limits) || scanned >= mostScanned {
			return false, nil
		}
		n, keys := nodes[0], []string(nil)
		err := paced(ctx, func() (err error) {
			keys, n.cursor, err = n.Scan(ctx, n.cursor, s.match, scanCount).Result()
			return err
		})
		if err != nil {
			return false, err
		}
		if isAll, err := s.read(ctx, n, keys); err != nil || !isAll {
			return false, err
		}
		if nodes = nodes[1:]; n.cursor != 0 {
			nodes = append(nodes, n)
		}
		progress(max(float64(len(s.Items))/float64(s.Count), float64(scanned)/mostScanned))
	}
	return true, nil
}

// masters returns the addresses of the nodes that own keys.
func (s *sampler) masters(ctx context.Context, o *redis.Options) (addresses []string, err error) {
	seed := redis.NewClient(new(*o))
	defer seed.Close()
	slots, err := seed.ClusterSlots(ctx).Result() //nolint:staticcheck // servers before Redis 7 lack its successor
	for _, slot := range slots {
		if len(slot.Nodes) > 0 {
			addresses = append(addresses, client.NodeAddress(slot.Nodes[0].Addr, o.Addr))
		}
	}
	if client.IsReply(err, "NOPERM") {
		addresses, err = s.redirections(ctx, seed)
	} else if err == nil && addresses == nil || client.IsReply(err, "") { // it is no cluster, or SCAN will say what is wrong
		return []string{o.Addr}, nil
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses))), err
}

// redirections finds a cluster's nodes for a user who may not list them, by asking for made-up keys that
// fall in many slots.
func (s *sampler) redirections(ctx context.Context, seed *redis.Client) (addresses []string, err error) {
	const probes = 2000 // which miss one of 100 equal nodes once in five million times
	if !isCluster(ctx, seed) {
		return []string{seed.Options().Addr}, nil
	}
	prefix := s.match[:strings.IndexAny(s.match+"*", `*?[\`)]
	for first := 0; first < probes; first += scanCount {
		var names []string
		for i := range scanCount {
			names = append(names, prefix+strconv.Itoa(first+i))
		}
		replies, err := each(ctx, seed, "STRLEN", names)
		if err != nil {
			return nil, err
		}
		for _, reply := range replies {
			if owner, moved := client.MovedTo(reply.Err(), seed.Options().Addr); moved {
				addresses = append(addresses, owner)
			} else if !client.IsReply(reply.Err(), "NOPERM") {
				addresses = append(addresses, seed.Options().Addr)
			}
		}
	}
	if addresses == nil {
		return nil, errors.New("the user may not list the cluster's nodes; allow it CLUSTER SLOTS, or start -match with a prefix that it may read")
	}
	return addresses, nil
}

// isCluster asks with HELLO, which every user may send.
func isCluster(ctx context.Context, c *redis.Client) bool {
	reply, err := c.Do(ctx, "HELLO").Result()
	if facts, ok := reply.(map[any]any); ok && err == nil {
		return facts["mode"] == "cluster"
	}
	return true
}

// read gets the values of some keys, after asking for their sizes. It reports whether all of them fitted.
func (s *sampler) read(ctx context.Context, n *node, keys []string) (isAll bool, err error) {
	keys = slices.DeleteFunc(keys, func(key string) bool {
		isRepeat := s.seen[key]
		s.seen[key] = true
		return isRepeat
	})
	sizes, err := each(ctx, n.Client, "STRLEN", keys)
	if err != nil {
		return false, err
	}
	var batch []string
	bytes := 0
	for i, reply := range sizes {
		if len(s.Items)+len(batch) >= s.Count || s.bytes+bytes >= s.Bytes {
			return false, s.get(ctx, n, batch)
		}
		switch size, _ := reply.Int(); {
		case reply.Err() != nil:
			err = s.skip(reply.Err())
		case size > sample.MaxRecordBytes:
			s.tooLarge++
		case bytes+size > batchBytes:
			err = s.get(ctx, n, batch)
			batch, bytes = []string{keys[i]}, size
		default:
			batch, bytes = append(batch, keys[i]), bytes+size
		}
		if err != nil {
			return false, err
		}
	}
	return true, s.get(ctx, n, batch)
}

func (s *sampler) get(ctx context.Context, n *node, keys []string) error {
	replies, err := each(ctx, n.Client, "GET", keys)
	for i := 0; i < len(replies) && err == nil; i++ {
		if value, failure := replies[i].Text(); failure == nil {
			s.add([]byte(value))
		} else {
			err = s.skip(failure)
		}
	}
	return err
}

// skip counts a key that could not be read, or returns the error if it is not about that key alone.
func (s *sampler) skip(err error) error {
	switch {
	case client.IsReply(err, "WRONGTYPE"):
		s.otherTypes++
	case client.IsReply(err, "NOPERM") && strings.Contains(err.Error(), "access"):
		s.forbidden++
	case errors.Is(err, redis.Nil), client.IsReply(err, "MOVED "), client.IsReply(err, "ASK "): // it has expired or moved since the scan
	default:
		return err
	}
	return nil
}

// each sends a command for each key, in one batch. The server's own errors are left in the replies.
func each(ctx context.Context, c *redis.Client, command string, keys []string) (replies []*redis.Cmd, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	pipe := c.Pipeline()
	for _, key := range keys {
		replies = append(replies, pipe.Do(ctx, command, key))
	}
	err = paced(ctx, func() error {
		if _, err := pipe.Exec(ctx); !client.IsReply(err, "") {
			return err
		}
		return nil
	})
	return replies, err
}

// paced calls send, and then lets the server rest.
func paced(ctx context.Context, send func() error) error {
	start := time.Now()
	if err := send(); err != nil {
		return err
	}
	select {
	case <-time.After(max(leastPause, time.Since(start))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
