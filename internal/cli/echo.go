package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/input"
	"serbench/internal/input/gather"
	"serbench/internal/printable"
	"serbench/worker/unit"
)

// This file writes a command line back, for a result to show.

// commandLine returns a command that repeats the run. It leaves out where things were
// saved, and all that is private about a Redis server.
func commandLine(cmd *cli.Command) string {
	omitted := []string{"output", "keep", "json", "v", "cpuprofile", "memprofile"}
	flags := setFlags(cmd, func(name string) bool { return !strings.HasPrefix(name, "redis-") && !slices.Contains(omitted, name) })
	return shellLine(slices.Concat(cmd.Path(), cmd.Args().Slice(), flags))
}

// inputArgs returns the arguments that name the type, and those that give its values.
func inputArgs(cmd *cli.Command, spec input.Spec) (args, dataArgs string) {
	name := []string{cmp.Or(cmd.Args().First(), spec.Name)}
	data := setFlags(cmd, func(name string) bool {
		return name == "data" || name == "match" || slices.Contains(names(sampleFlags()), name)
	})
	name = append(name, setFlags(cmd, func(name string) bool { return name == "tags" })...)
	if cmd.IsSet("data") {
		return shellLine(name), shellLine(data)
	}
	return shellLine(append(name, data...)), ""
}

func setFlags(cmd *cli.Command, wanted func(name string) bool) (words []string) {
	for _, f := range cmd.Root().Flags {
		name := f.Names()[0]
		if !f.IsSet() || !wanted(name) {
			continue
		}
		value := fmt.Sprint(cmd.Value(name))
		if list, ok := cmd.Value(name).([]string); ok {
			value = strings.Join(list, ",")
		}
		if gather.IsRedisURL(value) { // which may have a password in it
			value = "redis://YOUR-SERVER"
		}
		words = append(words, strings.TrimSuffix("-"+name+"="+value, "=true"))
	}
	return words
}

func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = printable.ShellWord(word)
	}
	return printable.Line(strings.Join(quoted, " "))
}

// baselineArg returns what names the baseline to another command, or "" for the default one.
func baselineArg(baseline unit.Codec, own []input.Codec) string {
	for _, c := range own {
		if c.Name == baseline.String() {
			return c.Name + "=" + strings.TrimSuffix(c.Ref.String(), ".")
		}
	}
	return baseline.String()
}
