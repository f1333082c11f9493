package readback

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"
)

type post struct {
	Title   string
	Sent    time.Time
	Replies []*post
	Meta    map[string]any
	Parent  *post `json:"-"`
}

func encode[T any](v *T) ([]byte, error)    { return json.Marshal(v) }
func decode[T any](data []byte, v *T) error { return json.Unmarshal(data, v) }

func jsonScreen() *Screen[post] {
	return New[post](Rules{Changes: InvalidText | OddZone, Refuses: FarTime, MarksText: true, Tags: []string{"json"}})
}

func TestAnErrorNamesTheRecordAndThePlace(t *testing.T) {
	cyclic := new(post)
	cyclic.Meta = map[string]any{"self": []any{cyclic}}
	for want, v := range map[string]post{
		"Replies[1].Title holds invalid UTF-8":      {Replies: []*post{{}, {Title: "secret\xff"}}},
		"Meta[] holds invalid UTF-8":                {Meta: map[string]any{"secret\xff": 1}},
		"Sent holds a time zone with an unusual":    {Sent: time.Unix(1e9, 0).In(time.FixedZone("", 1172))},
		"Sent holds a time before 1678 or after":    {Sent: time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)},
		"Meta[][0].Meta[][0].Meta[]… refers to its": *cyclic,
	} {
		if _, err := jsonScreen().Encode(&v, encode, decode); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %s", err, want)
		}
		records := []post{{}, {Title: "\ufffd is valid"}, v, {}, v}
		if _, err := jsonScreen().EncodeAll(records, encode, encode, decode); err == nil || !strings.HasPrefix(err.Error(), "record 3: "+want) {
			t.Errorf("in a batch: got %v, want %s", err, want)
		}
	}
}

func TestOnlyAnUnusualValueIsReadBack(t *testing.T) {
	errRead := errors.New("it was read")
	refuse := func([]byte, *post) error { return errRead }
	ordinary := &post{Title: "é", Sent: time.Now().UTC(), Meta: map[string]any{"n": 1.5}}
	ordinary.Replies = []*post{nil, {Parent: ordinary}} // a cycle through a field that is not written
	if _, err := jsonScreen().Encode(ordinary, encode, refuse); err != nil {
		t.Error(err)
	}
	ordinary.Meta["at"] = time.Now()
	if _, err := jsonScreen().Encode(ordinary, encode, refuse); !errors.Is(err, errRead) {
		t.Errorf("a time in an any gives %v", err)
	}
	if _, err := jsonScreen().Encode(ordinary, encode, decode); err != nil {
		t.Errorf("it comes back as a string by design, but gives %v", err)
	}
}
