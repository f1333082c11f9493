package fake

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net"
	"net/mail"
	"net/netip"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"serbench/worker/protocol"
)

type status string

// seconds is a time that its own methods keep to the second.
type seconds struct{ time.Time }

func (s seconds) MarshalJSON() ([]byte, error) { return json.Marshal(s.Format(time.RFC3339)) }

// level has a constant, 2, that it has no name for.
type level int

func (l level) MarshalText() ([]byte, error) { return []byte([]string{"low", "high"}[l]), nil }

func (l *level) UnmarshalText(text []byte) error {
	*l = level(len(text) - 3)
	if string(text) != "low" && string(text) != "high" {
		return errors.New("no level")
	}
	return nil
}

// contact checks what it is given, and has no method to write it.
type contact string

func (c *contact) UnmarshalText(text []byte) error {
	*c = contact(text)
	_, err := mail.ParseAddress(string(text))
	return err
}

type record struct {
	Level    level
	Owner    contact
	Site     url.URL
	Email    string
	Age      uint8
	Status   status
	Big      big.Int
	Addr     netip.Addr
	IP       net.IP
	At       seconds
	Raw      json.RawMessage
	Roles    *[]string
	Children []*record
	Skipped  string `json:"-"`
	Stringer fmt.Stringer
}

func generate(t *testing.T, seed uint64) ([]record, []string) {
	t.Helper()
	constants := map[string][]string{"serbench/worker/records/fake.status": {"open", "paid"}, "serbench/worker/records/fake.level": {"0", "1", "2"}}
	loaded, err := Source[record](constants)(protocol.Input{Count: 200, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	notes, _ := loaded.Audit()
	return loaded.Records, notes
}

func TestValuesArePlausible(t *testing.T) {
	records, notes := generate(t, 1)
	for _, r := range records {
		_, err := mail.ParseAddress(r.Email)
		if err != nil || r.Age < 18 || r.Status != "open" && r.Status != "paid" || r.Big.Sign() == 0 || !r.Addr.IsValid() ||
			r.IP.To4() == nil || r.At.Year() != 2025 || r.At.Nanosecond() != 0 || !json.Valid(r.Raw) || r.Skipped != "" ||
			r.Level > 1 || !strings.Contains(string(r.Owner), "@") || r.Site.Scheme != "https" ||
			r.Roles != nil && *r.Roles == nil || slices.Contains(r.Children, nil) {
			t.Fatalf("implausible: %+v", r)
		}
	}
	if !slices.ContainsFunc(records, func(r record) bool { return len(r.Children) > 0 }) {
		t.Error("no record has children")
	}
	if len(notes) != 1 || !strings.Contains(notes[0], "fmt.Stringer") {
		t.Errorf("notes: %q", notes)
	}
}

func TestTheSeedDecides(t *testing.T) {
	a, _ := generate(t, 1)
	again, _ := generate(t, 1)
	b, _ := generate(t, 2)
	if !reflect.DeepEqual(a, again) || reflect.DeepEqual(a, b) {
		t.Error("the records must follow from the seed")
	}
}
