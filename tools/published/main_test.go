package main

import (
	"os"
	"strings"
	"testing"

	"serbench/internal/input"
	"serbench/internal/result"
	"serbench/worker/unit"
)

func TestThePageHasEveryWorkloadAsItIsRun(t *testing.T) {
	text, err := os.ReadFile("../../" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range input.Workloads() {
		if _, err := choose([]string{w.Name}); err != nil {
			t.Error(err)
		}
	}
	for _, s := range studies() {
		before, after, err := around(string(text), s.name)
		if err != nil {
			t.Fatal(err)
		}
		if part := string(text[len(before) : len(text)-len(after)]); !strings.HasPrefix(part, "`serbench "+s.args+"`") {
			t.Errorf("the table %s is from another command: %.100s", s.name, part)
		}
	}
}

func TestEachColumnReadsItsOwnSetting(t *testing.T) {
	row := func(codec string, cpu int, status result.Status, bytes int64) result.Row {
		return result.Row{Codec: unit.ParseCodec(codec), Setting: result.Setting{CPU: cpu, Records: 10}, Status: status, TotalBytes: bytes}
	}
	d := &result.Document{Rows: []result.Row{row("a", 1, result.Exact, 10), row("a", 4, result.Exact, 20), row("b", 1, result.Lossy, 30), row("b", 4, result.Failed, 0)}}
	got := markdown(byRow(column{"Four", size, func(s result.Setting) bool { return s.CPU == 4 }}, column{"One", size, nil})(d))
	if want := "| Codec | Four | One |\n|---|--:|--:|\n| a | 2 | 1 |\n| b | failed | 3 |\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}
