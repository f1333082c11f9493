package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sync/errgroup"

	"serbench/internal/cache"
	"serbench/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(suite{m}, map[string]func(){
		"serbench": func() { os.Exit(cli.New(os.Stdin, os.Stdout, os.Stderr).Run(context.Background(), os.Args)) },
	})
}

// A suite runs the tests with one cache of workers.
//
// Much of a test's time goes to linking, which uses one core. The tests change their working folder and their
// environment, so t.Parallel is not open to them. Each gets a process of its own instead, unless -run is given.
type suite struct{ *testing.M }

// childVar is set in the process of a single test.
const childVar = "SERBENCH_TEST_CHILD"

func (s suite) Run() int {
	flag.Parse()
	if testing.Short() {
		return 0
	}
	if os.Getenv(childVar) != "" {
		return s.M.Run()
	}
	dir, err := os.MkdirTemp("", "serbench-test-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.Setenv(cache.EnvVar, dir)
	}
	if err == nil && flag.Lookup("test.run").Value.String()+flag.Lookup("test.list").Value.String() != "" {
		return s.M.Run()
	}
	if err == nil {
		err = runApart()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// runApart runs each test in a process of its own, and prints its output when it ends.
func runApart() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// go test logs what one process reads, to cache its result. With no log, it caches nothing.
	flags := slices.DeleteFunc(slices.Clone(os.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-test.testlogfile") })
	child := func(arg string) ([]byte, error) {
		cmd := exec.CommandContext(context.Background(), self, append(slices.Clip(flags), arg)...)
		cmd.Env = append(os.Environ(), childVar+"=1")
		return cmd.CombinedOutput()
	}
	names, err := child("-test.list=^Test")
	if err != nil {
		return fmt.Errorf("listing the tests: %w", err)
	}
	var group errgroup.Group
	group.SetLimit(max(2, runtime.GOMAXPROCS(0)/2))
	for name := range strings.FieldsSeq(string(names)) {
		group.Go(func() error {
			out, err := child("-test.run=^" + name + "$")
			if fmt.Print(strings.TrimSuffix(string(out), "PASS\n")); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		})
	}
	return group.Wait()
}
