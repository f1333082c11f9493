package swap

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"serbench/internal/gotool"
	"serbench/internal/printable"
	"serbench/internal/proc"
	"serbench/internal/result"
	"serbench/worker/swap"
)

// testTimeout is how long one package's tests may take, unless the user says otherwise.
const testTimeout = "2m"

// A testID names a test. Its name is "" for a package that fails outside any test.
type testID struct{ pkg, name string }

// A testRun is the outcome of go test.
type testRun struct {
	passed int
	// failed holds the telling line of each failure, and hung the tests that were running at a timeout.
	failed map[testID]string
	hung   []testID
}

var (
	locatedLine = regexp.MustCompile(`\w\.go:\d+(:\d+)?: |^panic: |^fatal error: `)
	runningTest = regexp.MustCompile(`^\t\t(\w+)\S* \(.*s\)$`)
)

// runTests runs a go test -json command. That tests fail is no error.
func runTests(ctx context.Context, cmd *exec.Cmd) (testRun, error) {
	var stderr proc.Head
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	run := testRun{failed: map[testID]string{}}
	lines, isRunning, timedOut := map[testID]string{}, map[testID]bool{}, map[string]bool{}
	for line := range bytes.Lines(out) {
		var e struct{ Action, Package, Test, Output, ImportPath, FailedBuild string }
		if json.Unmarshal(line, &e) != nil {
			continue // a test may print outside go test's control
		}
		name, _, isSubtest := strings.Cut(e.Test, "/")
		id, text := testID{cmp.Or(e.Package, e.ImportPath), name}, strings.TrimSpace(e.Output)
		timedOut[id.pkg] = timedOut[id.pkg] || strings.HasPrefix(text, "panic: test timed out")
		switch m := runningTest.FindStringSubmatch(strings.TrimSuffix(e.Output, "\n")); {
		case m != nil && timedOut[id.pkg]:
			run.hung = append(run.hung, testID{id.pkg, m[1]})
		case locatedLine.MatchString(text) && (lines[id] == "" || strings.HasSuffix(lines[id], ":")):
			lines[id] = text
		case text != "" && strings.HasSuffix(lines[id], ":") && !strings.HasPrefix(text, "Error Trace:"): // the message is on the next line
			lines[id] += " " + strings.Join(strings.Fields(text), " ")
		case isSubtest:
		case e.Action == "run", e.Action == "skip":
			isRunning[id] = e.Action == "run"
		case e.Action == "pass" && name != "":
			isRunning[id], run.passed = false, run.passed+1
		case e.Action == "fail" && name != "":
			isRunning[id], run.failed[id] = false, lines[id]
		case e.Action == "fail":
			run.failPackage(id.pkg, cmp.Or(lines[testID{pkg: e.FailedBuild}], lines[id]), isRunning, lines)
		}
	}
	if ctx.Err() != nil || err != nil && len(run.failed) == 0 {
		return run, cmp.Or[error](ctx.Err(), &gotool.Error{Output: stderr.String() + "\n" + err.Error()})
	}
	return run, nil
}

// failPackage blames the tests that never ended, or the package itself if no test has failed.
func (r testRun) failPackage(pkg, why string, isRunning map[testID]bool, lines map[testID]string) {
	for id, running := range isRunning {
		if running && id.pkg == pkg {
			r.failed[id] = cmp.Or(lines[id], why, "it did not finish")
		}
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(r.failed)), func(id testID) bool { return id.pkg == pkg }) {
		r.failed[testID{pkg: pkg}] = why
	}
}

// testArgs returns those of go test, for all the packages, or only for some tests.
func (s *swapper) testArgs(only map[testID]string) []string {
	var packages, names []string
	for id := range only {
		packages, names = append(packages, id.pkg), append(names, cmp.Or(id.name, ".*"))
	}
	for _, p := range s.Packages {
		if only == nil {
			packages = append(packages, p.PkgPath)
		}
	}
	// Flags that go test doesn't know are the test binary's, and must come after the packages.
	args := slices.Concat([]string{"-json", "-vet=off", "-timeout=" + testTimeout}, slices.Compact(slices.Sorted(slices.Values(packages))), s.config.TestFlags, []string{"-count=1"})
	if only != nil {
		args = append(args, "-run=^("+strings.Join(names, "|")+")$")
	}
	if skip := s.skipped(); skip != "" {
		args = append(args, "-skip="+skip)
	}
	return args
}

// skipped returns the pattern of the tests that hang and of those that the user skips, or "" if none hangs.
func (s *swapper) skipped() string {
	if s.hung == nil {
		return ""
	}
	pattern := "^(" + strings.Join(s.hung, "|") + ")$"
	for i, flag := range s.config.TestFlags {
		if name, value, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "="); name == "skip" && hasValue {
			pattern += "|" + value
		} else if name == "skip" && i+1 < len(s.config.TestFlags) {
			pattern += "|" + s.config.TestFlags[i+1]
		}
	}
	return pattern
}

func (s *swapper) test(ctx context.Context, t goTree, only map[testID]string) (testRun, error) {
	return runTests(ctx, t.command(ctx, "test", s.testArgs(only)...))
}

// testBefore runs the tests on encoding/json, with every call repeated on the libraries. It returns those calls.
func (s *swapper) testBefore(ctx context.Context, libraries []*target) (_ []swap.Observation, err error) {
	stage := s.Progress.Start("running the tests before the change", time.Minute)
	defer stage.End()
	original, _ := tree(s.Module, nil) // with no files, it cannot fail
	dir, undo := filepath.Join(s.Temp, "observed"), s.Scratch.Checkpoint()
	defer func() { err = errors.Join(err, undo()) }()
	command := func() *exec.Cmd { return original.command(ctx, "test", s.testArgs(nil)...) }
	if len(libraries) > 0 {
		if err := s.observe(dir, libraries); err != nil {
			return nil, err
		}
		command = func() *exec.Cmd {
			return goTree{Module: s.Module, env: s.Scratch.Environ()}.command(ctx, "test", s.testArgs(nil)...)
		}
	}
	run, err := runTests(ctx, command())
	for _, id := range run.hung {
		s.hung = append(s.hung, id.name)
	}
	if err == nil && s.hung != nil { // the tests after them have not run
		s.note("These tests hang or are too slow even without the change, so they were skipped: %s. For more time, add -- -timeout 10m.", printable.List(s.hung, 5))
		run, err = runTests(ctx, command())
	}
	if err == nil && len(run.failed) > 0 {
		err = s.confirmBefore(ctx, original, run)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run the tests: %w", err)
	}
	if s.result.Tests = new(run.passed); run.passed == 0 {
		s.note("No test passes before the change, so the tests say nothing about it.")
	}
	return swap.ReadObservations(dir)
}

// observe overlays the module with the package that writes each call into a folder.
func (s *swapper) observe(dir string, libraries []*target) error {
	edited, err := s.rewrite.forwarding(s.Scratch.Module, dir)
	files, filesErr := boardFiles(s.Scratch.Module, libraries)
	var upgrades []gotool.Upgrade
	for _, t := range libraries {
		upgrades = gotool.MergeUpgrades(upgrades, t.upgrades())
	}
	return errors.Join(err, filesErr, os.Mkdir(dir, 0o700), s.Scratch.Write(files), s.Scratch.Overlay(edited), s.Scratch.SetUpgrades(upgrades))
}

// confirmBefore finds out which of some failures the untouched module has too.
func (s *swapper) confirmBefore(ctx context.Context, original goTree, observed testRun) error {
	again, err := s.test(ctx, original, observed.failed)
	s.failing = again.failed
	if len(again.failed) > 0 {
		s.note("These tests fail even without the change, so they say nothing about it: %s.", listTests(again.failed))
	}
	maps.DeleteFunc(observed.failed, func(id testID, _ string) bool { _, fails := again.failed[id]; return fails || id.name != "" })
	if len(observed.failed) > 0 {
		s.note("The calls in the tests of %s could not be compared, because those failed when their calls were recorded.", listTests(observed.failed))
	}
	return err
}

func listTests(all map[testID]string) string {
	var names []string
	for id := range all {
		names = append(names, cmp.Or(id.name, id.pkg))
	}
	return printable.List(slices.Sorted(slices.Values(names)), 5)
}

// testAfter runs the tests on a changed tree, and gives the target the failures that are new and that repeat.
func (s *swapper) testAfter(ctx context.Context, t *target, changed goTree) error {
	stage := s.Progress.Start("running the tests with "+t.name, time.Minute)
	defer stage.End()
	run, err := s.test(ctx, changed, nil)
	suspects, flaky := run.failed, map[testID]string{}
	maps.DeleteFunc(suspects, func(id testID, _ string) bool { _, failedBefore := s.failing[id]; return failedBefore })
	original, _ := tree(s.Module, nil)
	// A failure counts if it comes back twice, and the untouched module passes.
	for _, again := range []struct {
		goTree
		fails bool
	}{{changed, true}, {changed, true}, {original, false}} {
		if err != nil || len(suspects) == 0 {
			break
		}
		run, err = s.test(ctx, again.goTree, suspects)
		for id, line := range suspects {
			if _, fails := run.failed[id]; fails != again.fails {
				flaky[id] = line
				delete(suspects, id)
			}
		}
	}
	for id, line := range suspects {
		t.FailedTests = append(t.FailedTests, result.FailedTest{Package: id.pkg, Test: id.name, Output: s.Shown(line)})
	}
	slices.SortFunc(t.FailedTests, func(a, b result.FailedTest) int { return strings.Compare(a.Package+" "+a.Test, b.Package+" "+b.Test) })
	if len(flaky) > 0 {
		s.note("These tests failed with %s, but not every time or not only then, so they do not count against it: %s.", t.name, listTests(flaky))
	}
	return err
}
