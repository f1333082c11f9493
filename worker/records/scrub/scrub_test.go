package scrub

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

type visit struct {
	Path, Plan string
	ID         int
	At         time.Time
	Body       json.RawMessage
	Labels     map[string]any
	Secret     string `json:"-"`
	private    string
}

func TestNoCopyHasARareValueOfAnyRecord(t *testing.T) {
	var records []visit
	var rare []string
	for i := range 26 {
		// With so few letters to choose from, a random path would often be another record's.
		path, mail, at := fmt.Sprintf("/users/%c", 'a'+i), fmt.Sprintf("user%d@example.com", i/9), time.Unix(1e9+int64(i), 0).UTC()
		records = append(records, visit{path, "free", 100 + i, at, []byte(`{"to":"` + mail + `"}`), map[string]any{mail: []any{mail}}, "hidden", "hidden"})
		rare = append(rare, path, mail, fmt.Sprint("ID:", 100+i), at.String(), "hidden")
	}
	s := New(records)
	for _, record := range records {
		c := Copy(s, record)
		text := fmt.Sprintf("%+v %s", *c, c.Body)
		for _, value := range rare {
			if strings.Contains(text, value) {
				t.Errorf("%s is in %s", value, text)
			}
		}
		if c.Plan != "free" || !strings.HasPrefix(c.Path, "/users/") || !strings.HasSuffix(string(c.Body), `@example.com"}`) {
			t.Errorf("what is common is not kept: %s", text)
		}
	}
	if records[3].Path != "/users/d" || records[3].Labels["user0@example.com"].([]any)[0] != "user0@example.com" {
		t.Errorf("a record has become %+v", records[3])
	}
}
