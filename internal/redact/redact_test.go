package redact

import "testing"

func TestOnlyShapesAndKnownWordsRemain(t *testing.T) {
	m := newMasker([]string{"order.Order", "Placed"})
	for text, want := range map[string]string{
		`"Zoë O'Neil\n\xff"`:           `"xxx x'xxxx\n\xxx"`,
		`2024-03-01T12:00:00.5Z`:       `####-##-##T##:##:##.#Z`,
		`int64(9007199254740993)`:      `int64(################)`,
		`…ret token" "nil"`:            `…xxx xxxxx" "nil"`,
		`{"string": nil, "k": [true]}`: `{"xxxxxx": nil, "x": [true]}`,
	} {
		if got := m.value(text); got != want {
			t.Errorf("%s becomes %s, want %s", text, got, want)
		}
	}
	const message = `decode record 12: json: cannot unmarshal number 4111 into Go struct field Order.Placed of type int, near |alice@corp| "invalid"`
	const want = `decode record 12: json: cannot unmarshal number #### into Go struct field Order.Placed of type int, near |xxxxx@xxxx| "xxxxxxx"`
	if got := m.message(message); got != want {
		t.Errorf("got %s", got)
	}
}
