package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"serbench/internal/catalog"
	"serbench/internal/cli"
	"serbench/internal/emit"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// asSerbench names the variable that makes this program serbench, with a few more rows.
const asSerbench = "CALIBRATE_AS_SERBENCH"

const firstTen = "-codecs=json,cbor,easyjson,flatbuffers,gob,gojson,jsoniter,msgp,msgpack,protobuf"

func runSerbench() int {
	app := cli.New(os.Stdin, os.Stdout, os.Stderr)
	if slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-codecs") }) {
		const marshal, unmarshal = "return json.Marshal(v)", "return json.Unmarshal(data, v)"
		const everyTenthTime = "if calls++; calls%10 == 0 {\n"
		app.Catalog = append(app.Catalog,
			knownRow("empty", "return nil, nil", "return nil"),
			knownRow("twina", marshal, unmarshal),
			knownRow("twinb", marshal, unmarshal),
			knownRow("slowed", everyTenthTime+"json.Marshal(v)\n}\n"+marshal, everyTenthTime+"json.Unmarshal(data, v)\nreset(v)\n}\n"+unmarshal))
		for _, library := range handWritten() {
			app.Catalog = append(app.Catalog, handRow(library))
		}
	}
	return app.Run(context.Background(), append([]string{"serbench"}, os.Args[1:]...))
}

// ownRow returns a row that only calibration has. It sits out the probes.
func ownRow(name string, emitter emit.Emitter) catalog.Entry {
	adapter := catalog.Emitting(func(r emit.Request) (emit.Package, error) {
		if !r.Extras {
			return emit.Package{}, errors.ErrUnsupported
		}
		return emitter(r)
	})
	adapter.NoReuse = true
	return catalog.Entry{
		Codec: unit.Codec{Library: name}, Label: name, Module: catalog.OwnModule,
		Format:  catalog.Format{Frame: "Lines"},
		Adapter: adapter,
	}
}

// knownRow returns a row whose true cost is known, from its functions' bodies.
func knownRow(name, marshal, unmarshal string) catalog.Entry {
	return ownRow(name, func(r emit.Request) (emit.Package, error) {
		f := r.NewFile(name, "encoding/json")
		for _, root := range r.Schema.Roots {
			emit.Marshal(f, root, "%s", marshal)
			emit.Unmarshal(f, root, "%s", unmarshal)
		}
		f.P("var calls int\n\nfunc reset[T any](v *T) {\nvar zero T\n*v = zero\n}")
		return r.Adapter(f)
	})
}

// A lab runs serbench in a folder of its own.
type lab struct {
	root  string // which all the checks share
	dir   string
	env   []string
	watch func(pid int, done <-chan struct{}) // if set, is called while it runs

	misses int
}

// run returns the result of a command, and the seconds that it took.
func (l *lab) run(args ...string) (*result.Document, float64, error) {
	out, seconds, err := l.output(args...)
	if err != nil {
		return nil, 0, err
	}
	d, err := result.Parse(out)
	return d, seconds, err
}

// output is [lab.run] for a command that prints some other JSON.
func (l *lab) output(args ...string) ([]byte, float64, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, 0, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(context.Background(), self, append(args, "-json")...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = l.dir, slices.Concat(os.Environ(), l.env, []string{asSerbench + "=1"}), &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, 0, err
	}
	done := make(chan struct{})
	go func() { err = cmd.Wait(); close(done) }()
	if l.watch != nil {
		l.watch(cmd.Process.Pid, done)
	}
	if <-done; err != nil {
		err = fmt.Errorf("serbench %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return stdout.Bytes(), time.Since(start).Seconds(), err
}

// build gets the worker for some flags into the cache.
func (l *lab) build(args ...string) error {
	_, _, err := l.run(append(args, "-count=10", "-iterations=2")...)
	return err
}

// timed returns a row that must have been timed.
func timed(g result.Group, codec string) (result.Row, error) {
	r, _ := g.Find(unit.ParseChoice(codec))
	if r.Rounds() == 0 {
		return r, fmt.Errorf("%s was not timed: %s", codec, r.Reason)
	}
	return r, nil
}
