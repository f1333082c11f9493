package export

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/worker/unit"
)

// A Config says what to export, and where.
type Config struct {
	Source run.Source
	Entry  catalog.Entry
	Dir    string

	// These limit the codec while it is verified, as in [run.Config].
	Timeout  time.Duration
	MemoryGB float64
}

// A Result says what was exported.
type Result struct {
	Dir, ImportPath string
	Files           []string
	Requires        []string // the packages for go get, each at its version
	Notes           []string // on what changed since the last export, and on losses
}

func (r Result) String() string {
	text := fmt.Sprintf("wrote package %s in %s:\n  %s\n", r.ImportPath, printable.Line(r.Dir), strings.Join(r.Files, "\n  "))
	if len(r.Requires) == 0 {
		return text + "It needs no library.\n"
	}
	return text + "Add its library with:\n\ngo get " + strings.Join(r.Requires, " ") + "\n"
}

// Run verifies the codec on the input's type, and writes the package.
func Run(ctx context.Context, r run.Runner, b *build.Builder, c Config) (Result, error) {
	folder, err := openFolder(c.Dir)
	if err != nil {
		return Result{}, err
	}
	in, err := r.Load(ctx, c.Source)
	if err != nil {
		return Result{}, err
	}
	if in.Program {
		return Result{}, errors.New("the type is in package main, which no package can import; move it to another first")
	}
	request, err := verify(ctx, r, c, *in)
	if err != nil {
		return Result{}, err
	}
	return folder.export(ctx, b, request)
}

// sampleCount is how many values an exported package is tested with.
const sampleCount = 20

// verify sends fakes through the codec, and keeps them as JSON for the package's test.
// That goes into the user's repository, so the values are never the user's own.
func verify(ctx context.Context, r run.Runner, c Config, in input.Input) (request, error) {
	if in.Fakes != "" {
		in.Source = in.Fakes
	}
	json := catalog.DefaultBaseline().In(unit.Batch)
	source := c.Source
	source.Counts = []int{sampleCount}
	config := run.Config{
		Source:   source,
		Plan:     plan.Config{Codecs: []unit.Codec{json.Codec, c.Entry.Codec}, Modes: []unit.Mode{unit.Batch}},
		Timeout:  c.Timeout,
		MemoryGB: c.MemoryGB,
		Folders:  run.Folders{Keep: filepath.Join(r.Temp, "kept")},
	}
	d, err := r.RunOn(ctx, config, &in)
	if err != nil {
		return request{}, err
	}
	row, _ := d.Groups()[0].Find(c.Entry.Codec.Uncompressed())
	if !row.Status.Works() {
		return request{}, fmt.Errorf("%s is %s: %s", row.Codec, row.Status, row.Reason)
	}
	samples, err := os.ReadFile(filepath.Join(config.Folders.Keep, plan.EncodedFile(json)))
	if err != nil {
		samples = []byte("[null]") // JSON can't spell the type, so the test has only its zero value
	}
	return request{Entry: c.Entry, Type: in.Type, Model: in.Model, Samples: samples, Row: row}, nil
}

// requirements returns those of the imported packages that are a library's, each with
// the version that was verified.
func requirements(imports []string, row result.Row) ([]string, error) {
	versions, err := catalog.PinnedVersions()
	if err != nil {
		return nil, err
	}
	versions[row.Library], _, _ = strings.Cut(row.LibraryVersion, " ")
	var packages []string
	for _, path := range imports {
		for module, version := range versions {
			if strings.HasPrefix(path+"/", module+"/") && strings.HasPrefix(version, "v") {
				packages = append(packages, path+"@"+version)
			}
		}
	}
	return packages, nil
}
