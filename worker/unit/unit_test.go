package unit

import (
	"encoding/json"
	"testing"
)

func TestRowNames(t *testing.T) {
	for name, want := range map[string]Choice{
		"json":                   {Codec{"json", Plain}, None},
		"gencode-wire:reuse":     {Codec{"gencode-wire", Reuse}, None},
		"msgp:safe+zstd-fastest": {Codec{"msgp", Safe}, "zstd-fastest"},
	} {
		var got Choice
		if err := json.Unmarshal([]byte(`"`+name+`"`), &got); err != nil || got != want {
			t.Errorf("%s is read as %#v, %v", name, got, err)
		}
		if text, _ := json.Marshal(want); string(text) != `"`+name+`"` {
			t.Errorf("%s is written as %s", name, text)
		}
	}
	if got := ParseChoice("msgp:safe+lz4").FileName(); got != "msgp-safe+lz4" {
		t.Errorf("the file name is %s", got)
	}
}

func TestAUnitSurvivesTheProtocol(t *testing.T) {
	for _, want := range []Unit{ParseChoice("a:safe+xz").In("file"), {Codec: ParseCodec("a"), Probe: NilMap}, {}} {
		var got Unit
		text, _ := json.Marshal(want)
		if err := json.Unmarshal(text, &got); err != nil || got != want {
			t.Errorf("%#v came back as %#v, %v", want, got, err)
		}
	}
}
