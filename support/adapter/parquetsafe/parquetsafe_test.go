package parquetsafe

import (
	"bytes"
	"io"
	"reflect"
	"testing"
	"time"
)

type event struct {
	At time.Time `parquet:"at"`
}

type base struct{ Made time.Time }

func roundTrip[T any](t *testing.T, with func(at time.Time) T) {
	t.Helper()
	records := []T{with(time.Unix(1e9, 5).UTC()), with(time.Time{})}
	var file bytes.Buffer
	if err := Write(&file, records, "none"); err != nil {
		t.Fatal(err)
	}
	back, err := Read[T](io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), nil)
	if err != nil || !reflect.DeepEqual(back, records) {
		t.Errorf("%+v reads as %+v, %v", records, back, err)
	}
}

type in[T any] struct{ V T }

type inList[T any] struct {
	V T `parquet:"v,list"`
}

func TestTimesAndZeroTimesSurviveInNestedStructs(t *testing.T) {
	type embeds struct {
		base
		Inner event `parquet:"renamed"`
	}
	roundTrip(t, func(at time.Time) event { return event{at} })
	roundTrip(t, func(at time.Time) embeds { return embeds{base{at}, event{at}} })
	roundTrip(t, func(at time.Time) in[*event] { return in[*event]{&event{at}} })
	roundTrip(t, func(at time.Time) in[[]event] { return in[[]event]{[]event{{at}, {at}}} })
	roundTrip(t, func(at time.Time) in[[]*event] { return in[[]*event]{[]*event{{at}}} })
	roundTrip(t, func(at time.Time) inList[[]event] { return inList[[]event]{[]event{{at}}} })
}

// The zero time cannot be written there, which an exported package reports.
func TestATimeInAMapSurvives(t *testing.T) {
	at := time.Unix(1e9, 5).UTC()
	roundTrip(t, func(time.Time) in[map[string]event] { return in[map[string]event]{map[string]event{"a": {at}}} })
	roundTrip(t, func(time.Time) in[map[string]*event] { return in[map[string]*event]{map[string]*event{"a": {at}}} })
}
