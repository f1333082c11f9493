package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Every value in these samples has a marker: some letters, a run of digits, or a year.
var marker = regexp.MustCompile(`(?i)zq[a-z]|7319|2093-`)

func wantNoMarker(t *testing.T, name string, text []byte) {
	t.Helper()
	if at := marker.FindIndex(text); at != nil {
		t.Errorf("%s has a value: %q", name, text[max(0, at[0]-200):min(len(text), at[1]+40)])
	}
}

// figures are what a run measures, in which any digits can occur.
var figures = regexp.MustCompile(`(?m)"(samples|drift|yardstick)\w*": ?\[[^\]]*\]|"\w+": ?[\d.e+-]+|^Benchmark.*|\d*\.\d+|"(fingerprint|started)": ?"[^"]*"`)

func wantNoMarkerIn(t *testing.T, dir string) {
	t.Helper()
	files := 0
	err := filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		files++
		text, err := os.ReadFile(name)
		wantNoMarker(t, name, figures.ReplaceAll(text, nil))
		return err
	})
	if err != nil || files == 0 {
		t.Errorf("%d files in %s: %v", files, dir, err)
	}
}

func markedRecords() string {
	var sample strings.Builder
	for i := range 120 {
		fmt.Fprintf(&sample, `{"mail":"zqa%d@zqb%[1]d.example","at":"2093-01-02T03:04:05.7319%03[1]d1Z","tags":[],"plan":"standard plan",`+
			`"extra":{"zqc%[1]d":[9007319254740993%[1]d,"zqd%[1]d<\u0000"],"zqe%[1]d\u0000":17319.5%[1]d}}`+"\n", i)
	}
	return sample.String()
}

func TestWhatARunSavesHasNoValues(t *testing.T) {
	enter(t, "-- s.jsonl --\n"+markedRecords()+"-- t.csv --\nid,sizes\n1,\"7319,4\"\n2,\"7319,6\"\n")
	args := []string{"s.jsonl", "-mode=message", "-iterations=1", "-codecs=json,cbor,bson,gob,sonic,msgp"}
	out := call{}.ok(t, append(args, "-output=saved", "-v")...)
	if !marker.MatchString(out.stdout) {
		t.Errorf("the terminal shows no value:\n%s", out.stdout)
	}
	wantNoMarkerIn(t, "saved")
	if d := parse(t, read(t, "saved/result_*.json")); row(t, d, "cbor", "message").Changes[0].Record != 1 || !strings.Contains(read(t, "saved/result_*.json"), "##:##:##Z") {
		t.Errorf("cbor has %+v", row(t, d, "cbor", "message").Changes)
	}
	wantNoMarker(t, "-json", figures.ReplaceAll([]byte(call{}.ok(t, append(args, "-output=printed", "-json")...).stdout), nil))

	table := call{}.ok(t, "check", "t.csv", "-codecs=json", "-json").stdout
	if wantNoMarker(t, "a note", []byte(strings.Join(parse(t, table).Notes, " "))); !strings.Contains(table, "stays text") {
		t.Errorf("no note quotes a cell: %q", parse(t, table).Notes)
	}

	call{}.ok(t, append(args, "-output=whole", "-show-values")...)
	whole, _ := filepath.Glob("whole/result_*.json")
	if !strings.Contains(read(t, whole[0]), "2093-01-02") {
		t.Error("-show-values saves none")
	}
	wantNoMarker(t, "Markdown", figures.ReplaceAll([]byte(call{}.ok(t, "report", whole[0], "-format=md").stdout), nil))
}

func TestADictionaryHasOnlyCommonValues(t *testing.T) {
	enter(t, module+"-- s.jsonl --\n"+markedRecords()+`-- order/data.go --
package order

import "fmt"

func Orders() (all []Order) {
	for i := range 200 {
		all = append(all, Order{Plan: "standard plan", Token: fmt.Sprintf("zqa%d", i/9), Secret: "zqb is in every record", Card: "zqc-1234"})
	}
	return all
}
`)
	declare(t, `type Order struct{ Plan, Token string; Secret string ´json:"-"´; Card Card }
type Card string
func (c Card) MarshalJSON() ([]byte, error) { return json.Marshal(string(c[max(0, len(c)-4):])) }`)
	cache := t.TempDir()
	t.Setenv("SERBENCH_CACHE", cache)
	mustExport(t, "msgpack+zstd-dict", "typed", "-data=./order.Orders", "-baseline=msgpack")
	call{}.ok(t, "export", "-codec=json+zstd-dict", "s.jsonl", "-output=sampled")
	for _, folder := range []string{"typed", "sampled"} {
		dictionary := []byte(read(t, folder+"/dictionary.zstd"))
		// The month, which all the records share, may stay.
		if rare := regexp.MustCompile(`zqa\d|zqb is|zqc-|zq[b-e]\d|9007319254|\.7319\d`).Find(dictionary); rare != nil || !bytes.Contains(dictionary, []byte("standard plan")) {
			t.Errorf("%s has %q in %q", folder, rare, dictionary)
		}
		err := filepath.WalkDir(cache, func(name string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(name); bytes.Contains(data, dictionary[:200]) {
				t.Errorf("%s has the dictionary", name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
