package input

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"serbench"

	"serbench/internal/input/gather"
	"serbench/internal/input/gotype"
	"serbench/internal/input/sample"
	"serbench/internal/suggest"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// The default numbers of records for a user's own data.
const (
	sampleCount = 10_000
	fakeCount   = 1000
)

// A Spec is an input as the command line names it.
type Spec struct {
	Name string
	Defaults

	// What gives the type: exactly one is set.
	workload *Workload
	goType   *gotype.Ref
	proto    *protoRef
	inferred bool
	// What gives the values: at most one is set.
	file         string
	folder       string // of a workload's files
	function     *gotype.Ref
	storedFolder string
	Redis        gather.Server

	// Codecs are the user's own, which are loaded along with the type.
	Codecs []Codec
	// ProtoPath holds the folders in which a .proto file's imports are.
	ProtoPath []string
}

// Parse works out what the INPUT argument and the -data flag name. commands are
// other words that arg may have been meant to be.
func Parse(arg, data string, commands []string) (Spec, error) {
	s, err := parse(arg, data, commands)
	if err != nil {
		return s, &Error{err}
	}
	return s, nil
}

func parse(arg, data string, commands []string) (Spec, error) {
	s := Spec{Name: arg, Defaults: Defaults{Counts: []int{sampleCount}, Modes: []unit.Mode{bench.Message, bench.Batch, bench.Redis}}}
	var known []string
	for _, w := range Workloads() {
		if known = append(known, w.Name); w.Name == arg {
			s.workload, s.Defaults = &w, w.Defaults
			if w.checkFolder != nil && data != "" {
				s.folder = data
				return s, w.checkFolder(data)
			}
			return s, s.refuseData(data)
		}
	}

	if slices.Contains([]string{objectType, "map[string]interface{}"}, strings.ReplaceAll(arg, " ", "")) {
		s.goType = objectRef()
		return s.withData(data)
	}
	if s.proto = parseProtoRef(arg); s.proto != nil {
		return s.withData(data)
	}
	var err error
	if s.goType, err = fileOrRef(arg); errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(arg, `./\`) {
		if hint := suggest.Hint(arg, commands); strings.Contains(hint, "did you mean") {
			return s, fmt.Errorf("unknown workload or command %q%s", arg, hint)
		}
		return s, suggest.Unknown("workload", arg, known)
	} else if err != nil {
		return s, err
	}

	if s.goType != nil {
		return s.withData(data)
	}
	s.inferred, s.file = true, arg
	if arg == "-" {
		s.Name = sample.Stdin
	}
	return s, s.refuseData(data)
}

// objectType is the one type that can be named without a package.
const objectType = "map[string]any"

func objectRef() *gotype.Ref {
	return &gotype.Ref{Package: serbench.WorkerPath("records"), Name: "Object"}
}

// withData gives a type its values.
func (s Spec) withData(data string) (_ Spec, err error) {
	if data == "" {
		s.Counts = []int{fakeCount}
		return s, nil
	}
	if gather.IsRedisURL(data) {
		s.Redis.URL = data
	} else if isFolder(data) {
		if s.storedFolder = data; isGoPackage(data) {
			err = fmt.Errorf("-data %s is a Go package; name a function in it that returns the values, such as %s.Orders", data, strings.TrimRight(data, `/\`))
		}
	} else if s.function, err = fileOrRef(data); s.function == nil {
		s.file = data
	} else if s.proto != nil {
		err = fmt.Errorf("-data %s: no such file; a function can give values only for a Go type", data)
	}
	return s, err
}

// IsProtoFile reports whether the type is a message in a .proto file.
func (s Spec) IsProtoFile() bool { return s.proto != nil }

func (s Spec) refuseData(data string) error {
	if data != "" {
		return fmt.Errorf("-data gives the values for a Go type, and %s has its own", s.Name)
	}
	return nil
}

// HasFile reports whether the records come from a sample file.
func (s Spec) HasFile() bool { return s.file != "" }

// Shown returns the name of an input as a report has it. Reports are shared, so an absolute
// path loses its folders.
func Shown(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Base(name)
	}
	return name
}

// IsWorkload reports whether the input is a built-in one.
func (s Spec) IsWorkload() bool { return s.workload != nil }

// IsGoType reports whether the type is the user's own.
func (s Spec) IsGoType() bool { return s.goType != nil }

// HasData reports whether -data gives the values of such a type.
func (s Spec) HasData() bool {
	return s.IsGoType() && (s.file != "" || s.function != nil || s.isGathered())
}

func (s Spec) isGathered() bool { return s.storedFolder != "" || s.Redis.URL != "" }

// WithoutData returns s with fake values.
func (s Spec) WithoutData() Spec {
	s.file, s.function, s.storedFolder, s.Redis = "", nil, "", gather.Server{}
	return s
}

// IsPiped reports whether the sample is the standard input.
func (s Spec) IsPiped() bool { return s.file == "-" }

// fileOrRef returns nil for a file that exists, or else the reference that arg is.
func fileOrRef(arg string) (*gotype.Ref, error) {
	if arg == "-" {
		return nil, nil
	}
	if strings.Contains(arg, "://") { // which may hold a password, so it isn't repeated
		return nil, errors.New("a URL is no input: download a sample first, or name a Go type and give its Redis server with -data redis://HOST")
	}
	info, err := os.Stat(arg)
	ref, isRef := gotype.ParseRef(arg)
	switch {
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a sample in it, or a Go type such as %s.Order, or check all its types with serbench check %[2]s", arg, strings.TrimRight(arg, `/\`))
	case err == nil && filepath.Ext(arg) == ".go":
		return nil, fmt.Errorf("%s is Go source; name a type in its package, such as %s.Order", arg, filepath.Dir(arg))
	case err == nil:
		return nil, nil
	case !isRef:
	case isFolder(ref.Package) && (token.IsExported(ref.Name) || !sample.LooksLikeFile(arg)):
		if !ref.IsFolder() {
			ref.Package = "./" + ref.Package
		}
		return &ref, nil
	case !ref.IsFolder() && !sample.LooksLikeFile(arg) && (token.IsExported(ref.Name) || strings.Contains(ref.Package, "/")):
		return &ref, nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return nil, fmt.Errorf("%s: %w", arg, err)
}

func isGoPackage(dir string) bool {
	sources, _ := fs.Glob(os.DirFS(dir), "*.go") // the pattern is valid
	return sources != nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
