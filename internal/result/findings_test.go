package result_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"serbench/internal/result"
	"serbench/internal/result/resulttest"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

func TestEachLossHasARemedy(t *testing.T) {
	for want, safeLoses := range map[string]string{
		"Use lib:safe to fix this.":                            "",
		"No option that serbench knows fixes this.":            "Price",
		"lib:safe fixes this, but it drops the value of Name.": "Name",
	} {
		d := resulttest.Document(1, resulttest.Timed{Codec: "lib"}, resulttest.Timed{Codec: "lib:safe"})
		d.Codecs[0].Untried = []unit.Codec{}
		if resulttest.Lose(&d.Rows[0], "Price"); safeLoses != "" {
			resulttest.Lose(&d.Rows[1], safeLoses)
		}
		if d.Complete(); d.Rows[0].Findings[0].Remedy != want {
			t.Errorf("got %+v, want %s", d.Rows[0].Findings, want)
		}
	}
}

// A release without the list of findings saved them in fields of their own, which must say the same.
func TestTheReleasedFieldsHoldTheFindings(t *testing.T) {
	d := resulttest.Document(1, resulttest.Timed{Codec: "lib", Encode: 1, Decode: 1, Bytes: 1})
	r := &d.Rows[0]
	r.Inspected, r.Findings = true, finding.List{
		{Kind: finding.Loss, Path: "A", Cause: "dropped", Records: 2, Example: finding.Example{Was: "1", Got: "0", Record: 3}},
		{Kind: finding.Exposure, Path: "B"},
		{Kind: finding.InvalidOutput, Path: "C", Detail: "bad"},
		{Kind: finding.Silent, Path: "D", Cause: "value", Step: finding.Reading, EdgeCase: "null", Records: 1},
	}
	r.Switch = result.NewSwitch(true, r.Differences())
	d.Complete()
	text, err := d.JSON()
	var saved map[string]any
	if err != nil || json.Unmarshal(text, &saved) != nil {
		t.Fatal(err)
	}
	delete(saved["rows"].([]any)[0].(map[string]any), "findings")
	text, _ = json.Marshal(saved)
	got, err := result.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got.Rows[0].Findings, r.Findings) {
		t.Errorf("got %+v, want %+v", got.Rows[0].Findings, r.Findings)
	}
}
