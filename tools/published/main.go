// Published runs each built-in workload at the size of the comparison that it follows,
// and rewrites the tables in docs/results.md. Run it at the root of the repository:
//
//	go run ./tools/published [TABLE...]
//
// The verdicts beside the tables are prose. Read them again afterwards.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"

	"serbench/internal/cli"
	"serbench/internal/report"
	"serbench/internal/result"
)

const page = "docs/results.md"

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	for _, s := range chosen {
		if err := rewrite(ctx, s); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func choose(names []string) (chosen []study, err error) {
	all := studies()
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(all, func(s study) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no table is called %q; %s has their names in its comments", name, page)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// rewrite runs a study, and replaces its part of the page.
func rewrite(ctx context.Context, s study) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, after, err := around(string(text), s.name)
	if err != nil {
		return err
	}
	var stdout bytes.Buffer
	command := "serbench " + s.args
	if status := cli.New(os.Stdin, &stdout, os.Stderr).Run(ctx, strings.Fields(command+" -json")); status != 0 {
		return fmt.Errorf("%s: exit status %d", command, status)
	}
	d, err := result.Parse(stdout.Bytes())
	if err != nil {
		return err
	}
	part := fmt.Sprintf("`%s` on %s:\n", command, report.Machine(d.Environment))
	for _, table := range s.tables {
		part += "\n" + markdown(table(d))
	}
	return os.WriteFile(page, []byte(before+part+"\n"+after), 0o600)
}

// around returns the text on either side of a study's part, which two comments mark.
func around(text, name string) (before, after string, err error) {
	begin, end := "<!-- "+name+" -->\n", "<!-- /"+name+" -->\n"
	before, rest, _ := strings.Cut(text, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", "", fmt.Errorf("%s lacks %q and %q", page, begin, end)
	}
	return before + begin, end + after, nil
}

// markdown returns a table whose first row is its headings, and whose first column is names.
func markdown(rows [][]string) string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |\n")
	}
	return strings.Join(slices.Insert(lines, 1, "|---"+strings.Repeat("|--:", len(rows[0])-1)+"|\n"), "")
}
