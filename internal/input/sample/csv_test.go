package sample

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"serbench/internal/schema"
)

const clean = `id,name,price,paid,day
1,Zoë,1234.5,true,2024-03-15
2,"Al ""B"" Cy",,false,2024-04-02
3,Dee,-7.25,true,2024-05-21
`

func TestSavedAnyWayATableIsTheSame(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t"))
	want := mustRead(t, "a.csv", clean, options())
	if got := brief(t, want); got != "Record{ ID int64 (id) Name string (name) Price *float64 (price) Paid bool (paid) Day time.Time (day) }" {
		t.Fatalf("type: %s", got)
	}
	if got := want.Records[1].JSON; got != `{"id":2,"name":"Al \"B\" Cy","price":null,"paid":false,"day":"2024-04-02T00:00:00Z"}` {
		t.Fatalf("record: %s", got)
	}

	for name, text := range map[string]string{
		"semicolons":        replace(",", ";"),
		"decimal commas":    replace(",", ";", "1234.5", "1.234,5", ".25", ",25"),
		"tabs in UTF-16":    utf16,
		"BOM and CRLF":      "\ufeff" + replace("\n", "\r\n"),
		"CR":                replace("\n", "\r"),
		"no final newline":  strings.TrimSpace(clean),
		"blank rows":        "\n" + replace("\n2,", "\n\n,,,,\n  \n2,") + ",,,,\n\n",
		"title":             "Sales, by day\n\n" + clean,
		"padded title":      "Sales,,,,\nExported,2024-06-01,,,\n" + clean,
		"comment":           "# made by a, b and c\n" + clean,
		"licence":           strings.Repeat("# one, two; \"three\" and four\n#\n", 9) + replace(",", ";"),
		"separator line":    "sep=;\n" + replace(",", ";"),
		"total":             clean + "Total,,1227.25,,\n",
		"capitals":          replace("true", "TRUE", "false", "False"),
		"padded header":     replace("id,name,", " id ,name ,"),
		"spaced":            replace(",", ", "),
		"trailing comma":    replace("\n", ",\n"),
		"thousands":         replace("1234.5", `"1,234.5"`),
		"accountant":        replace("-7.25", "(7.25)"),
		"day first":         replace("2024-03-15", "15/03/2024", "2024-04-02", "02/04/2024", "2024-05-21", "21/05/2024"),
		"month first":       replace("2024-03-15", "3/15/2024", "2024-04-02", "4/2/2024", "2024-05-21", "5/21/2024"),
		"month names":       replace("2024-03-15", "15 March 2024", "2024-04-02", `"Apr 2, 2024"`, "2024-05-21", "21-MAY-2024"),
		"midnight":          replace("2024-03-15", "2024-03-15 12:00 AM", "2024-04-02", "2024/04/02 00:00:00", "2024-05-21", "2024-05-21T00:00:00+0000"),
		"bare quotes":       replace(`"Al ""B"" Cy"`, `Al "B" Cy`),
		"space after quote": replace(`Cy"`, `Cy" `),
	} {
		got := mustRead(t, "a.csv", text, options())
		if brief(t, got) != brief(t, want) || !slices.Equal(jsonOf(got), jsonOf(want)) {
			t.Errorf("%s: got %s\n%s", name, brief(t, got), jsonOf(got))
		}
	}

	latin, _ := charmap.Windows1252.NewEncoder().String(clean)
	o := options()
	o.Encoding = "windows-1252"
	if got := mustRead(t, "a.csv", latin, o); !slices.Equal(jsonOf(got), jsonOf(want)) {
		t.Errorf("windows-1252: got %s", jsonOf(got))
	}
}

func TestColumns(t *testing.T) {
	for _, c := range []struct{ in, first, note string }{
		{in: "a\n00501\n10001\n", first: `{"a":"00501"}`},
		{in: "a\n0E8\n0E0\n", first: `{"a":"0E8"}`},
		{in: "a\n+15551234\n+442071234\n", first: `{"a":"+15551234"}`},
		{in: "a\n192.168.100.200\n172.160.100.100\n", first: `{"a":"192.168.100.200"}`},
		{in: "a\n(1)\n(2)\n", first: `{"a":"(1)"}`},
		{in: "a\n1.5e-7\n2\n", first: `{"a":1.5e-7}`},
		{in: "a\n123456789012345678901234\n1\n", first: `{"a":123456789012345678901234}`},
		{in: "version\n1.10\n1.1\n", first: `{"version":"1.10"}`},
		{in: "a,b\n\"x\ny\",1\n", first: `{"a":"x\ny","b":1}`},
		{in: "a\tb\n\"Hi\" she said\t1\n", first: `{"a":"\"Hi\" she said","b":1}`},
		{in: "a,b\n1.234,x\n", first: `{"a":1.234,"b":"x"}`},
		{in: "a;b\n1.234;0,5\n", first: `{"a":1234,"b":0.5}`},
		{in: "a,b\n01/02/2024,13/02/2024\n", first: `{"a":"2024-02-01T00:00:00Z","b":"2024-02-13T00:00:00Z"}`},
		{in: "country,2019,2020\nPeru,5,6\n", first: `{"country":"Peru","2019":5,"2020":6}`},
		{in: "release\n1.9\n1.10\n1.1\n", first: `{"release":"1.9"}`},
		{in: "price\n1,50\n2,75\n3\n", first: `{"price":1.50}`},
		{in: "country,2019,2020\nFR,2001,1999\n", first: `{"country":"FR","2019":2001,"2020":1999}`},
		{in: "name,city,\nal,Paris,\n\ncy,Oslo,moved\ndi,Bern,\n", first: `{"name":"al","city":"Paris","column 3":null}`},
		{"name,score\nal,n/a\n\ncy,absent\nd,4\ne,5\nf,6\ng,7\n", `{"name":"al","score":"n/a"}`, `"absent" on line 4`},
		{in: "a,b,c\nN/A,NA,NULL\n1.5,NE,2024-03-15\n#N/A,None,2024-03-16\n", first: `{"a":null,"b":"NA","c":null}`},
		{in: "tag\nred\nblue;green\n", first: `{"tag":"red"}`},
		{in: "tag\nred\nblue,green\na,b\ngrey\npink\n", first: `{"tag":"red"}`},
		{in: "#id,name\n1,al\n2,cy\n", first: `{"#id":1,"name":"al"}`},
		{in: "name,mail\nal,al@a.example\ncy,cy@a.example\n", first: `{"name":"al","mail":"al@a.example"}`},
		{in: "a,b\nx,y\na,b\nz,w\na,b\n", first: `{"a":"x","b":"y"}`},
		{"Al,al@a.example\nCy,cy@a.example\n", `{"column 1":"Al","column 2":"al@a.example"}`, "-header 1"},
		{"Al,Paris\nCy,Paris\nDi,Oslo\nEd,Paris\n", `{"column 1":"Al","column 2":"Paris"}`, "Line 1 holds values"},
		{"1,N/A\n2,3\n4,5\n", `{"column 1":1,"column 2":null}`, "Line 1 holds values"},
		{"# by a tool, v2\nshade,n\n#112233,1\n#AABB00,2\n", `{"shade":"#112233","n":1}`, "starts at line 2"},
		{"a,b\n1,2\n# so far, so good\n3,4\n5,6\n", `{"a":1,"b":2}`, "Comments such as line 3"},
		{"day,mass\n,kg\n1,2.5\n2,3.5\n3,4\n", `{"day":1,"mass":2.5}`, "Line 2 is taken for units"},
		{"a\tb\nx\t12.500\ny\t950\n", `{"a":"x","b":"12.500"}`, "a decimal point or a decimal comma"},
		{in: ",a\n0,1.5\n1,2.5\n", first: `{"column 1":0,"a":1.5}`},
		{"a;b\n1,234;x\n", `{"a":"1,234","b":"x"}`, `"1,234" on line 2 could have a decimal point or a decimal comma`},
		{"when\n01/02/2024\n03/04/2024\n", `{"when":"01/02/2024"}`, `Column "when" stays text: "01/02/2024" on line 2 could have the day first or the month first`},
		{"when\n03/04/05\n", `{"when":"03/04/05"}`, "two-digit year"},
		{"n\n1\n2\nlost\n4\n", `{"n":"1"}`, `"lost" on line 4 cannot be read like the other numbers`},
		{"1,x\n2,y\n", `{"column 1":1,"column 2":"x"}`, "Line 1 holds values"},
		{"\"a,b\",c,c\nx,y,z\n", `{"a b":"x","c":"y","c 2":"z"}`, `"a,b" as "a b", "c" as "c 2"`},
	} {
		s := mustRead(t, "a.csv", c.in, options())
		if notes := strings.Join(s.Notes, " "); s.Records[0].JSON != c.first || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%q: got %s, with notes %q", c.in, s.Records[0].JSON, notes)
		}
	}
}

func TestFlagsSettleATable(t *testing.T) {
	for _, c := range []struct {
		in, first string
		table     Table
	}{
		{"Al,Paris\nCy,Oslo\n", `{"column 1":"Al","column 2":"Paris"}`, Table{Header: NoHeader}},
		{"tag\nred\na;b\nc;d\n", `{"a":"c","b":"d"}`, Table{Header: 3}},
		{"tag\nred\na;b\nc;d\n", `{"tag":"red"}`, Table{Separator: NoSeparator}},
		{"1,2\n3,4\n", `{"1":3,"2":4}`, Table{Header: 1}},
		{"a:b\n1:x,y\n", `{"a":1,"b":"x,y"}`, Table{Separator: ':'}},
		{"a,b\n-999,gone\n2,x\n", `{"a":null,"b":null}`, Table{Nulls: []string{"-999", "gone"}}},
	} {
		o := options()
		o.Table = c.table
		if got := mustRead(t, "a.csv", c.in, o).Records[0].JSON; got != c.first {
			t.Errorf("%q with %+v: got %s", c.in, c.table, got)
		}
	}
}

func TestARareCellDecidesItsColumn(t *testing.T) {
	many := strings.Repeat("1,2,3,01/02/2024\n", 3000)
	o := options()
	o.Count = 50
	s := mustRead(t, "a.csv", "a,b,c,d\n"+many+"1.5,2,3,01/02/2024\n1,,3,01/02/2024\n1,2,x,13/02/2024\n"+many, o)
	if got := brief(t, s); got != "Record{ A float64 (a) B *int64 (b) C string (c) D time.Time (d) }" || len(s.Records) != 50 {
		t.Errorf("%d records of %s", len(s.Records), got)
	}
}

func TestColumnsFollowAGivenType(t *testing.T) {
	o := options()
	o.Target = &schema.Type{Kind: schema.Struct, Fields: []schema.Field{
		{Name: "Zip", Type: schema.Basic(schema.String, 0), Tag: `json:"zip_code"`},
		{Name: "UnitPrice", Type: schema.Basic(schema.Float, 64)},
		{Name: "Qty", Type: schema.Basic(schema.Int, 0)},
		{Name: "ID", Type: schema.Basic(schema.Int, 64), Tag: `json:"id,string"`},
		{Name: "Paid", Type: schema.OptionalOf(schema.Basic(schema.Bool, 0))},
	}}
	got := jsonOf(mustRead(t, "a.csv", "Zip Code,unit price,qty,id,paid\n10001,2.5,\"1,200\",007,1\n2,3,4.0,8,f\n", o))
	if !slices.Equal(got, []string{
		`{"zip_code":"10001","UnitPrice":2.5,"Qty":1200,"id":"7","Paid":true}`, `{"zip_code":"2","UnitPrice":3,"Qty":4,"id":"8","Paid":false}`,
	}) {
		t.Errorf("got %s", got)
	}
	_, err := Read(t.Context(), "a.csv", strings.NewReader("zip,qty\na,1\nb,2\nc,n/a\n"), o)
	if want := `a.csv:4: "n/a" in column "qty" is not a value for a field of type int`; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestOtherTextIsNoTable(t *testing.T) {
	for text, want := range map[string]string{
		"starting\n{\"a\":1,\"b\":2}\n{\"a\":1,\"b\":3}\n": "app.log:1:1: invalid JSON", "one line\nand another\n": "neither JSON nor a table",
	} {
		if _, err := Read(t.Context(), "app.log", strings.NewReader(text), options()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestCSVFaults(t *testing.T) {
	for in, want := range map[string]string{
		"tag\nred\na;b\nc;d\n":                  "a.csv:1: this could be a title above a table",
		"a,b\n1,2\n" + strings.Repeat(",", 3e6): "a.csv:3: a row has more columns than the limit",
		"a,b\n":                                 "a.csv:1: there is a header but no records",
		"a,b\n1,2\n\n3,4,5\n6,7\n":              "a.csv:4: 3 fields, but the header has 2",
		"a,b,c\n1,2,3\n4,5":                     "a.csv:3: 2 fields, but the header has 3",
		"a,b\n1,2,3\n4,5,6\n":                   "a.csv:2: 3 fields, but the header has 2",
		"a,b\n1,\"open\n2,x\n3,y\n":             "a.csv:2: a quoted field is not closed",
		"a,b\n1,x\n2,caf\xe9\n":                 "a.csv:3: this is not UTF-8 text; name its encoding with -encoding",
		strings.Repeat("a,", 2001) + "\n":       "a.csv:1: 2002 columns are more than the limit of 2000",
	} {
		if _, err := Read(t.Context(), "a.csv", strings.NewReader(in), options()); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", in, err, want)
		}
	}
}

func TestAListOfNumbersIsNotADecimal(t *testing.T) {
	for _, c := range []struct{ in, decimal, second string }{
		{"id,units\nA,3\nB,\"3,1\"\nC,0\n", "", `{"id":"B","units":"3,1"}`},
		{"id,units\nA,\"1,2\"\nB,\"10,20\"\n", "", `{"id":"B","units":"10,20"}`},
		{"id\tunits\nA\t3\nB\t3,1\nC\t0\n", "", `{"id":"B","units":"3,1"}`},
		{"price;units\n1.5;3\n2.5;3,1\n", "", `{"price":2.5,"units":"3,1"}`},
		// In these, something shows that the comma is a decimal mark.
		{"id,units\nA,3\nB,\"3,1\"\nC,0\n", "comma", `{"id":"B","units":3.1}`},
		{"id;units\nA;3\nB;3,1\n", "", `{"id":"B","units":3.1}`},
		{"id\tunits\nA\t2,5\nB\t3,1\n", "", `{"id":"B","units":3.1}`},
		{"id,price\nA,\"2,99\"\nB,\"3,25\"\n", "", `{"id":"B","price":3.25}`},
		{"low,high\n\"-2,5\",4\n1,\"3,1\"\n", "", `{"low":1,"high":3.1}`},
		{"id;n\nA;1,234\nB;5,678\n", "point", `{"id":"B","n":5678}`},
	} {
		o := options()
		o.Table.Decimal = c.decimal
		s := mustRead(t, "a.csv", c.in, o)
		isText := strings.HasSuffix(c.second, `"}`)
		if got := s.Records[1].JSON; got != c.second || isText != strings.Contains(strings.Join(s.Notes, ""), "-decimal comma") {
			t.Errorf("%q: got %s, with the notes %q", c.in, got, s.Notes)
		}
	}
}
