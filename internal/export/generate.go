package export

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// generateLine returns the directive that repeats the export from its own folder, or "" if
// the sample came through a pipe.
func (x *exporter) generateLine() string {
	words := []string{"//go:generate", "serbench", "export", "-codec", x.row().String()}
	baseline := x.Baseline.Codec.String()
	if own, ok := x.input.CodecOrigins[baseline]; ok {
		baseline += "=" + strings.TrimSuffix(own.ImportPath+"."+own.Name, ".")
	}
	input, baselineFlag := x.input.Ref, "-baseline"
	if x.Migrates {
		baselineFlag, baseline = "-from", baseline+strings.TrimPrefix(x.Baseline.String(), x.Baseline.Codec.String())
	}
	flags := [][2]string{{baselineFlag, baseline}, {"-tags", x.tags}, {"-not-enums", strings.Join(x.Source.NotEnums, ",")}}
	switch spec := x.Source.Spec; {
	case input != "":
	case !spec.HasFile():
		input = spec.Name
	case spec.IsPiped():
		return ""
	default:
		input = relative(x.Dir, spec.Name)
		flags = append(flags, [2]string{"-records", x.Source.Records}, [2]string{"-encoding", x.Source.Encoding})
		flags = append(flags, x.Source.Table.Flags()...)
	}
	for _, flag := range flags {
		if flag[1] != "" {
			words = append(words, flag[0], generateWord(flag[1]))
		}
	}
	return strings.Join(append(words, "-output", ".", generateWord(input)), " ")
}

// relative returns the way from a folder to a file, in a form that isn't taken for a flag.
func relative(dir, file string) string {
	dir, _ = filepath.Abs(dir) // both have been opened
	file, _ = filepath.Abs(file)
	way, err := filepath.Rel(dir, file)
	if err != nil {
		return filepath.ToSlash(file)
	}
	if way = filepath.ToSlash(way); strings.HasPrefix(way, "../") {
		return way
	}
	return "./" + way
}

var plainWord = regexp.MustCompile(`^[\w./:+=,-]+$`)

// generateWord quotes text as one argument for go generate, which expands a dollar sign.
func generateWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return strconv.Quote(strings.ReplaceAll(text, "$", "${DOLLAR}"))
}
