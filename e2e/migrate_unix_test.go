//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"serbench/internal/measure"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
)

// sessions is a service that keeps them in Redis. Its codec is in a file of its own, which the migration replaces.
const sessions = `
-- go.mod --
module example.com/login

go 1.26
-- session/session.go --
package session

import (
	"errors"
	"time"
)

type State int

const (
	Open State = iota + 1
	Locked
)

func (s State) MarshalText() ([]byte, error) { return []byte([]string{"none", "open", "locked"}[uint(s)%3]), nil }

func (s *State) UnmarshalText(text []byte) error {
	state, known := map[string]State{"none": 0, "open": Open, "locked": Locked}[string(text)]
	if *s = state; !known {
		return errors.New("unknown state")
	}
	return nil
}

type Session struct {
	User  string
	State State
	Roles []string
	Seen  time.Time
}
-- main.go --
package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/login/session"
)

func example(n int) session.Session {
	return session.Session{User: fmt.Sprint("user", n), State: session.State(1 + n%2), Roles: []string{"a", fmt.Sprint(n)}, Seen: time.Unix(int64(n), 123456000)}
}

// Each line of input is a command and a range of sessions, and gets one line of output.
func main() {
	ctx, db := context.Background(), redis.NewClient(&redis.Options{Addr: os.Args[1], Password: os.Args[2], DB: 3})
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		var command string
		var from, to, wrong int
		fmt.Sscan(in.Text(), &command, &from, &to)
		for n := from; n < to; n++ {
			key, want, got := fmt.Sprint("session:", n), example(n), session.Session{}
			if command == "put" {
				if data, err := marshal(&want); err != nil || db.Set(ctx, key, data, 0).Err() != nil {
					wrong++
				}
				continue
			}
			data, _ := db.Get(ctx, key).Bytes()
			err := unmarshal(data, &got)
			if got.Seen = got.Seen.Local(); err != nil || !reflect.DeepEqual(got, want) {
				wrong++
			}
		}
		fmt.Println(wrong, "wrong"+control(command))
	}
}
-- codec.go --
package main

import "github.com/vmihailenco/msgpack/v5"

var marshal, unmarshal = msgpack.Marshal, msgpack.Unmarshal

func control(string) string { return "" }
`

const migratingCodec = `package main

import (
	"fmt"

	"example.com/login/wire"
)

var marshal, unmarshal = wire.Marshal, wire.Unmarshal

func control(command string) string {
	switch command {
	case "on", "off":
		wire.WriteNewFormat(command == "on")
	case "reads":
		return fmt.Sprint(" ", wire.Reads())
	}
	return ""
}
`

const migratedCodec = `package main

import "example.com/login/wire"

var marshal, unmarshal = wire.Marshal, wire.Unmarshal

func control(string) string { return "" }
`

// deploy builds the service and starts it. The function that it returns sends a command, and checks the answer.
func deploy(t *testing.T, dir string, s *server) func(command, want string) {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "service")
	runTool(t, dir, "", "go", "build", "-o", binary, ".")
	cmd := exec.CommandContext(t.Context(), binary, s.addr, password)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	answers := bufio.NewReader(out)
	return func(command, want string) {
		t.Helper()
		_, _ = io.WriteString(in, command+"\n")
		if got, err := answers.ReadString('\n'); strings.TrimSpace(got) != want {
			t.Fatalf("%s: got %q (%v), want %q", command, got, err, want)
		}
	}
}

func TestValuesInRedisAreMigratedWhileTheServiceRuns(t *testing.T) {
	manual := read(t, "../docs/migrating.md")
	s, dir := startServer(t), enter(t, sessions)
	runTool(t, dir, "", "go", "get", msgpackModule+"@"+pinned(t, msgpackModule), "github.com/redis/go-redis/v9@"+pinned(t, "github.com/redis/go-redis/v9"))
	const none = "0 wrong"
	old := deploy(t, dir, s)
	old("put 0 300", none)
	wantSampled(t, s, manual)

	out := call{}.ok(t, "export", "./session.Session", "-codec=cbor:safe", "-from=msgpack", "-output=wire")
	if !strings.Contains(out.stdout, "Deploy it in this order") || !strings.Contains(out.stdout, "ff0053b1") || !strings.Contains(out.stderr, "writes State as a number") {
		t.Errorf("the export says %+v", out)
	}
	goGet(t, dir, out.stdout)
	write(t, "codec.go", migratingCodec)
	runTool(t, dir, "", "go", "test", "./wire")
	first, second := deploy(t, dir, s), deploy(t, dir, s)

	// The old binary runs beside the new one.
	first("put 300 400", none)
	old("get 0 400", none)
	first("get 0 400", none)
	first("reads", none+" {400 0}")

	// The switch reaches one process before the other.
	first("on", none)
	first("put 200 500", none)
	second("put 500 600", none)
	second("get 0 600", none)
	second("reads", none+" {300 300}")
	old("get 200 500", "300 wrong") // which is why the switch has to wait for it to go

	value := func(n int) string { return s.Get(t.Context(), fmt.Sprint("session:", n)).Val() }
	script := regexp.MustCompile("(?s)```python\n(.*?)```").FindStringSubmatch(manual)[1] +
		fmt.Sprintf("for v in map(decode, map(bytes.fromhex, ['%x', '%x'])): print(v['User'], v['Roles'], v['Seen'].microsecond)", value(1), value(201))
	t.Run("Python", func(t *testing.T) {
		if got, want := python(t, dir, script), "user1 ['a', '1'] 123456\nuser201 ['a', '201'] 123456"; got != want {
			t.Errorf("Python reads %q", got)
		}
	})

	// After a rollback, what was written meanwhile still reads.
	first("off", none)
	first("put 600 700", none)
	second("get 0 700", none)
	old("get 500 700", none)

	first("on", none)
	first("put 100 700", none)
	if out := (call{}).ok(t, "export", "./session.Session", "-codec=cbor:safe", "-baseline=msgpack", "-output=wire"); !strings.Contains(out.stderr, "no longer reads msgpack") {
		t.Errorf("the last export says %+v", out)
	}
	write(t, "codec.go", migratedCodec)
	last := deploy(t, dir, s)
	last("get 100 700", none)
	last("put 700 800", none)
	second("get 0 800", none)
}

// wantSampled reads the server's sessions as the read-only user that the manual describes.
func wantSampled(t *testing.T, s *server, manual string) {
	t.Helper()
	ctx := t.Context()
	var command []any
	for word := range strings.FieldsSeq(regexp.MustCompile(`ACL SETUSER .*`).FindString(manual)) {
		command = append(command, strings.Replace(word, "PASSWORD", "r3ad-0nly", 1))
	}
	if err := s.Do(ctx, command...).Err(); err != nil {
		t.Fatal(err)
	}
	other, _ := msgpack.Marshal(map[string]int{"Count": 1})
	s.MSet(ctx, "session:text", "not MessagePack", "session:counter", other)
	s.HSet(ctx, "session:hash", "a", "b")
	t.Setenv(measure.PasswordVar, "r3ad-0nly")
	args := []string{"check", "./session.Session", "-baseline=msgpack", "-codecs=cbor:safe", "-mode=message", "-data=redis://reader@" + s.addr + "/3", "-match=session:*", "-json"}
	out := call{}.ok(t, args...)
	d := parse(t, out.stdout)
	for _, want := range []string{"1 matching key of other types", "1 of the 302 stored values could not be decoded", "1 of the stored values decoded as an empty record"} {
		if !strings.Contains(strings.Join(d.Notes, " "), want) || d.Input.Records != 301 {
			t.Errorf("%d records, and no %q in %q", d.Input.Records, want, d.Notes)
		}
	}
	if r := row(t, d, "cbor:safe", bench.Message); r.Status == result.Failed || !strings.Contains(fmt.Sprint(r.Findings.Of(finding.Reshaped).Paths()), "State") {
		t.Errorf("the enum is not reported in %+v", r)
	}
	if secret := regexp.MustCompile(`r3ad-0nly|user\d|session:\d|` + s.addr).FindString(out.stdout + out.stderr); secret != "" {
		t.Errorf("%q is in the output", secret)
	}
	export := []string{"export", "./session.Session", "-codec=cbor:safe", "-from=msgpack+gzip", "-output=wire", args[5], args[6]}
	if out := (call{}).run(t, export...); out.status != 1 || !strings.Contains(out.stderr, "301 of your stored values are not compressed") {
		t.Errorf("a migration from the wrong codec gives %+v", out)
	}
	if d := (call{}).document(t, append(args, "-count=40")...); d.Input.Records < 38 || d.Input.Records > 40 {
		t.Errorf("-count=40 gives %d records", d.Input.Records)
	}
}
