//go:build unix

package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"serbench/internal/input/gather"
	"serbench/internal/measure"
	"serbench/internal/result"
)

const password = "s3cret-pa55word"

// A server stands in for one that a user depends on.
type server struct {
	*redis.Client
	addr    string
	process *os.Process
}

// freeAddress returns a loopback address at which nothing listens.
func freeAddress(t *testing.T) string {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

func startServer(t *testing.T, options ...string) *server {
	t.Helper()
	s := &server{addr: freeAddress(t)}
	_, port, _ := net.SplitHostPort(s.addr)
	cmd := exec.CommandContext(t.Context(), tool(t, "redis-server"),
		append([]string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", password, "--dir", t.TempDir()}, options...)...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	s.Client, s.process = redis.NewClient(&redis.Options{Addr: s.addr, Password: password, DB: 3}), cmd.Process
	t.Cleanup(func() { _ = s.Close() })
	eventually(t, "the server starts", func() bool { return s.Ping(t.Context()).Err() == nil })
	for _, key := range []string{"benchmark:1", "serbench:0", "theirs"} {
		s.Set(t.Context(), key, "precious", 0)
	}
	return s
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (s *server) args(t *testing.T, more ...string) []string {
	return append([]string{"-codecs=json,msgp", "-redis-addr", s.addr, "-redis-password", password, "-redis-db=3", "-output", t.TempDir(), "-json"}, more...)
}

// calls returns how often the server has run a command.
func (s *server) calls(t *testing.T, command string) int {
	m := regexp.MustCompile(`cmdstat_` + command + `[|\w]*:calls=(\d+)`).FindStringSubmatch(s.Info(t.Context(), "commandstats").Val())
	if m == nil {
		return 0
	}
	n, _ := strconv.Atoi(m[1])
	return n
}

func (s *server) wantUnharmed(t *testing.T, out outcome) {
	t.Helper()
	for _, command := range []string{"keys", "scan", "flushdb", "flushall", "config"} {
		if s.calls(t, command) > 0 {
			t.Errorf("%s was used", command)
		}
	}
	values := s.MGet(t.Context(), "benchmark:1", "serbench:0", "theirs").Val()
	if n := s.DBSize(t.Context()).Val(); n != 3 || !slices.Equal(values, []any{"precious", "precious", "precious"}) {
		t.Errorf("the server has %d keys, and its own hold %v", n, values)
	}
	if strings.Contains(out.stdout+out.stderr, password) {
		t.Errorf("the password was shown: %+v", out)
	}
}

func TestAUsersServerIsMeasuredAndLeftAsItWas(t *testing.T) {
	s, dir := startServer(t), t.TempDir()
	out := call{}.ok(t, s.args(t, "-count=600", "-iterations=1", "-mode=redis,redis-batch", "-compress=none,lz4", "-output", dir)...)
	s.wantUnharmed(t, out)
	for _, r := range parse(t, out.stdout).Rows {
		if r.Status != result.Equivalent || r.RedisBytes < r.TotalBytes || r.RedisBytes > 2*r.TotalBytes || len(r.Ops) != 4 {
			t.Errorf("%s in %s: %+v", r.Name(), r.Mode, r)
		}
		for name, op := range r.Ops {
			if op.MedianNS <= 0 || (op.P50NS > 0 && op.P99NS >= op.P50NS) != (r.Mode == "redis") {
				t.Errorf("%s %s in %s: %+v", r.Name(), name, r.Mode, op)
			}
		}
	}
	table := read(t, filepath.Join(dir, "redis_results_*.csv"))
	if !strings.HasPrefix(table, "Serializer,TotalSetAvg_ns,TotalSetMedian_ns,TotalGetAvg_ns,") || !strings.Contains(table, "\nMsgp,") || strings.Count(table, "\n") != 3 {
		t.Errorf("the CSV:\n%s", table)
	}
}

// during runs serbench for many rounds, and calls act once it is timing.
func during(t *testing.T, s *server, act func(interrupt func())) outcome {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan outcome)
	args := s.args(t, "-count=100", "-iterations=1000", "-mode=message,redis")
	go func() { done <- call{ctx: ctx}.run(t, args...) }()
	eventually(t, "rounds are under way", func() bool { return s.calls(t, "hello") > 6 && s.DBSize(ctx).Val() > 3 })
	act(cancel)
	return <-done
}

func TestKeysExpireAndAreGoneAfterCtrlC(t *testing.T) {
	s := startServer(t)
	out := during(t, s, func(interrupt func()) {
		var keys, expiring int
		_, counts, _ := strings.Cut(s.Info(t.Context(), "keyspace").Val(), "db3:")
		if _, err := fmt.Sscanf(counts, "keys=%d,expires=%d", &keys, &expiring); err != nil || keys-expiring != 3 || keys > 3+256 {
			t.Errorf("%d keys, of which %d expire (%v)", keys, expiring, err)
		}
		interrupt()
	})
	if s.wantUnharmed(t, out); out.status != 130 {
		t.Errorf("got %+v", out)
	}
}

func TestAServerThatDiesEndsTheRun(t *testing.T) {
	s := startServer(t)
	out := during(t, s, func(func()) { _ = s.process.Kill() })
	if out.status != 1 || !strings.Contains(out.stderr, "Redis") || !strings.Contains(out.stderr, "saved ") {
		t.Fatalf("got %+v", out)
	}
	for _, r := range parse(t, out.stdout).Rows {
		if !r.Status.Works() || r.Rounds() == 0 {
			t.Errorf("%s in %s is %s after %d rounds", r.Codec, r.Mode, r.Status, r.Rounds())
		}
	}
}

func TestNothingIsEvicted(t *testing.T) {
	s := startServer(t, "--maxmemory", "6mb", "--maxmemory-policy", "allkeys-lru")
	out := call{}.run(t, s.args(t, "-count=6000", "-iterations=1", "-mode=redis,redis-batch")...)
	s.wantUnharmed(t, out)
	d := parse(t, out.stdout)
	if batch := row(t, d, "json", "redis-batch"); out.status != 1 || !strings.Contains(batch.Reason, "maxmemory") || row(t, d, "json", "redis").Rounds() != 1 {
		t.Errorf("exit %d with %+v", out.status, d.Rows)
	}
	if !strings.Contains(s.Info(t.Context(), "stats").Val(), "evicted_keys:0\r") {
		t.Error("keys were evicted")
	}
}

func TestATooLargeValueFailsItsRow(t *testing.T) {
	s := startServer(t, "--proto-max-bulk-len", "1mb")
	out := call{}.ok(t, s.args(t, "-count=1300", "-iterations=1", "-mode=redis-batch")...) // 1.2 MB of JSON
	s.wantUnharmed(t, out)
	d := parse(t, out.stdout)
	if wantStatus(t, d, "json", result.Failed, "over the server's limit"); row(t, d, "msgp", "redis-batch").Rounds() != 1 {
		t.Errorf("got %+v", d.Rows)
	}
}

func TestAServerThatCannotBeUsed(t *testing.T) {
	s := startServer(t)
	t.Setenv("PATH", "") // so none of these gets as far as a build
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"-redis-addr " + freeAddress(t), "connection refused", 1},
		{"-redis-addr " + s.addr + " -redis-password " + password + "x", "WRONGPASS", 1},
		{"-redis-addr redis://:" + password + "x@" + s.addr, "WRONGPASS", 1},
		{"-redis-addr redis://:" + password + "@" + s.addr + "/x/y", "-redis-addr must be", 2},
		{"redis://:" + password + "@" + s.addr, "-data redis://", 2},
		{"-mode redis", "neither redis-server nor valkey-server is on PATH", 1},
	} {
		out := call{}.run(t, strings.Fields(c.args)...)
		if out.status != c.status || !strings.Contains(out.stderr, c.want) || strings.Contains(out.stderr, password) || strings.Count(out.stderr, "\n") != 1 {
			t.Errorf("%s: got %+v", c.args, out)
		}
	}
	t.Setenv(measure.PasswordVar, password)
	if out := (call{}).run(t, "-redis-addr", s.addr, "-output", t.TempDir()); !strings.Contains(out.stderr, "no go command") {
		t.Errorf("the password in the environment: %+v", out)
	}
}

func TestWithNoServerTheRedisModesAreLeftOut(t *testing.T) {
	bin := t.TempDir()
	if err := os.Symlink(tool(t, "go"), filepath.Join(bin, "go")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv("CGO_ENABLED", "0") // there is no C compiler on that PATH either
	out := call{}.ok(t, "-count=5", "-iterations=1", "-codecs=json", "-output", t.TempDir(), "-json")
	if len(parse(t, out.stdout).Rows) != 2 || strings.Count(out.stderr, "The Redis modes are left out") != 1 {
		t.Errorf("got %+v", out)
	}
}

func TestAFullDiskEndsTheRun(t *testing.T) {
	args := []string{"check", "records", "-codecs=json", "-mode=message,file", "-compress=none", "-json", "-output", t.TempDir()}
	call{}.ok(t, append(args, "-count=1")...) // builds the worker while there is room

	// The limit goes on a process of its own, since go test writes files from this one.
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 2048 && exec "$0" "$@"`, "serbench", "check", "-count=20000"}, args[1:]...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	out := outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	if out.status != 1 || !strings.Contains(out.stderr, "file too large") || !strings.Contains(out.stderr, "saved ") {
		t.Fatalf("got %+v", out)
	}
	if rows := parse(t, out.stdout).Rows; len(rows) != 1 || rows[0].Status != result.Exact {
		t.Errorf("got %+v", rows)
	}
}

func TestAUserWhoIsConfinedToAPrefix(t *testing.T) {
	s := startServer(t, "--user", "team", "on", ">"+password, "~team:*", "+get", "+set", "+del", "+select")
	run := func(more ...string) outcome {
		args := s.args(t, "-count=600", "-iterations=1", "-mode=redis,redis-batch", "-redis-addr=redis://team@"+s.addr)
		return call{}.run(t, append(args, more...)...)
	}
	written := s.calls(t, "set")
	for flag, args := range map[string][]string{"-redis-prefix": nil, "-redis-room": {"-redis-prefix=team:"}} {
		if out := run(args...); out.status != 1 || !strings.Contains(out.stderr, flag) || strings.Contains(out.stderr, "expire") || s.calls(t, "set") != written {
			t.Errorf("without %s: %+v", flag, out)
		}
	}
	out := run("-redis-prefix=team:", "-redis-room=1500kB")
	s.wantUnharmed(t, out)
	if d := parse(t, out.stdout); row(t, d, "json", "redis").Rounds() != 1 || !strings.Contains(row(t, d, "json", "redis-batch").Reason, "-redis-room") {
		t.Errorf("got %+v", d.Rows)
	}
}

func TestAClusterOfThreeNodes(t *testing.T) {
	ctx := t.Context()
	var nodes []*redis.Client
	for i, slots := range [][2]int{{0, 0}, {1, 8000}, {8001, 16383}} {
		addr, busAddr := freeAddress(t), freeAddress(t)
		_, port, _ := net.SplitHostPort(addr)
		_, bus, _ := net.SplitHostPort(busAddr)
		cmd := exec.CommandContext(ctx, tool(t, "redis-server"), "--bind", "127.0.0.1", "--port", port, "--cluster-port", bus,
			"--cluster-enabled", "yes", "--save", "", "--dir", t.TempDir())
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		node := redis.NewClient(&redis.Options{Addr: addr})
		t.Cleanup(func() { _, _ = node.Close(), cmd.Wait() })
		eventually(t, "a node starts", func() bool { return node.ClusterAddSlotsRange(ctx, slots[0], slots[1]).Err() == nil })
		if nodes = append(nodes, node); i > 0 {
			nodes[0].Do(ctx, "cluster", "meet", "127.0.0.1", port, bus)
		}
	}
	for _, node := range nodes {
		eventually(t, "the cluster forms", func() bool { return strings.Contains(node.ClusterInfo(ctx).Val(), "cluster_state:ok") })
	}
	d := call{}.document(t, "-codecs=json,msgp", "-count=600", "-iterations=1", "-mode=redis,redis-batch", "-output", t.TempDir(), "-redis-addr", nodes[0].Options().Addr)
	for _, r := range d.Rows {
		if r.Rounds() != 1 || r.RedisBytes < r.TotalBytes {
			t.Errorf("%s in %s: %+v", r.Name(), r.Mode, r)
		}
	}
	for _, node := range nodes {
		if n := node.DBSize(ctx).Val(); n != 0 {
			t.Errorf("%d keys are left", n)
		}
	}

	// A user who may not list the nodes gets every node's values too.
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{nodes[0].Options().Addr}})
	defer cluster.Close()
	for i := range 500 {
		cluster.Set(ctx, fmt.Sprint("app:", i), i, 0)
	}
	for _, node := range nodes {
		node.Do(ctx, "ACL", "SETUSER", "reader", "on", ">"+password, "~app:*", "+@read")
	}
	for _, user := range []string{"", "reader:" + password + "@"} {
		server := gather.Server{URL: "redis://" + user + nodes[1].Options().Addr, Match: "app:*"}
		if h, err := gather.Redis(ctx, server, gather.Limits{Count: 1000, Bytes: 1e6}, func(float64) {}); err != nil || len(h.Items) != 500 {
			t.Errorf("as %q: %+v, %v", user, h, err)
		}
	}
}

func TestTheNextRunSweepsUpAfterOneThatWasKilled(t *testing.T) {
	s, temp := startServer(t), t.TempDir()
	args := s.args(t, "-count=100", "-mode=message,redis")
	t.Setenv("TMPDIR", temp)
	leftovers := func() []os.DirEntry {
		entries, _ := os.ReadDir(temp)
		// In a test binary, golang.org/x/tools/imports keeps its cache folder here.
		return slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name() == "goimports" })
	}
	cmd := exec.CommandContext(t.Context(), "serbench", append(args, "-iterations=1000")...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "keys are written", func() bool { return s.calls(t, "hello") > 6 && s.DBSize(t.Context()).Val() > 3 })
	_, _ = cmd.Process.Kill(), cmd.Wait()
	if len(leftovers()) == 0 {
		t.Fatal("nothing was left to sweep up")
	}
	s.wantUnharmed(t, call{}.ok(t, append(args, "-iterations=1")...))
	if left := leftovers(); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
