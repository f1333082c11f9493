package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"serbench/internal/printable"
	"serbench/internal/suggest"
)

// A flagReader checks flags as it reads them, and keeps the first mistake. A flag that
// isn't set gives the zero value.
type flagReader struct {
	cmd *cli.Command
	err error
}

func (f *flagReader) fail(format string, args ...any) {
	f.err = cmp.Or(f.err, usage(format, args...))
}

// all stands for every name in a list.
const all = "all"

// words returns a list of names in lower case.
func (f *flagReader) words(flag string) []string {
	var words []string
	for _, word := range f.cmd.StringSlice(flag) {
		if flag == "codecs" {
			word = codecName(word)
		}
		words = append(words, strings.ToLower(strings.TrimSpace(word)))
	}
	return words
}

// named returns those of known that a flag names, in their usual order.
func named[T any](f *flagReader, flag, what string, known []T) []T {
	words, names := f.words(flag), printable.Strings(known)
	for _, word := range words {
		if word != all && !slices.Contains(names, word) {
			f.fail("%w", suggest.Unknown(what, word, names))
		}
	}
	return slices.DeleteFunc(slices.Clone(known), func(v T) bool { return !slices.Contains(words, fmt.Sprint(v)) })
}

// choose is [named], where "all" names all of known.
func choose[T any](f *flagReader, flag, what string, known []T) []T {
	chosen := named(f, flag, what, known)
	if slices.Contains(f.words(flag), all) {
		return known
	}
	return chosen
}

func (f *flagReader) duration(flag string) time.Duration {
	if f.cmd.IsSet(flag) && f.cmd.Duration(flag) <= 0 {
		f.fail("-%s must be positive, such as 30s", flag)
	}
	return f.cmd.Duration(flag)
}

func (f *flagReader) gigabytes(flag string) float64 {
	gb := f.cmd.Float(flag)
	if f.cmd.IsSet(flag) && !(gb >= 0.01 && gb <= 1e6) {
		f.fail("-%s must be a number of GB, such as 8", flag)
	}
	return gb
}

func (f *flagReader) positive(flag string, most int) int {
	if !f.cmd.IsSet(flag) {
		return 0
	}
	return f.parsePositive(flag, f.cmd.String(flag), most)
}

// positives returns a list of numbers, ascending and without repeats.
func (f *flagReader) positives(flag string, most int) []int {
	var numbers []int
	for i, text := range f.cmd.StringSlice(flag) {
		if i > 0 && len(text) == 3 && text[0] == '0' {
			f.fail("a comma in -%s separates a list; write thousands without one", flag)
		}
		numbers = append(numbers, f.parsePositive(flag, text, most))
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (f *flagReader) parsePositive(flag, text string, most int) int {
	n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(text), "_", ""))
	if err != nil || n < 1 || n > most {
		f.fail("-%s must be a whole number from 1 to %s, not %q", flag, printable.Int(most), text)
	}
	return n
}

func (f *flagReader) seed() uint64 {
	seed, err := strconv.ParseUint(f.cmd.String("seed"), 10, 64)
	if err != nil {
		f.fail("-seed must be a whole number from 0 up, not %q", f.cmd.String("seed"))
	}
	return seed
}
