package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

const released = "../internal/result/testdata/v1.json"

func TestThePageAdvisesAsTheCommandDoes(t *testing.T) {
	b := newBrowser(t)
	saved := b.open(releasedResult(t))
	picks := map[string]bool{}
	for _, s := range [][3]string{{"125", "1"}, {"0.5", "1"}, {"10000", "0", "no-codegen"}, {"40", "100", "exact"}} {
		args := []string{"report", saved, "-bandwidth", s[0] + "MB/s", "-reads", s[1]}
		b.each("#requirements :checked", "e.click()")
		if s[2] != "" {
			args = append(args, "-require", s[2])
			b.with("[name="+s[2]+"]", "e.click()")
		}
		for _, a := range (call{}).document(t, args...).Advice {
			card := "#ranking-" + a.Use
			b.enter(card+" [name=bandwidth]", s[0])
			b.enter(card+" [name=reads]", s[1])
			if got := b.each(card+" tbody tr:not(.rejected, [hidden])", "e.dataset.name"); !slices.Equal(got, printable.Strings(a.Ranking)) {
				t.Errorf("%s at %v: the page ranks %v, and the command %v", a.Use, s, got, a.Ranking)
			}
			pick := unit.Choice{Codec: a.Codec, Compression: a.Compression}.String()
			says := b.text(card + " .answer")
			if picks[pick] = true; !strings.Contains(b.text(card+" .pick"), " "+pick+" (") && len(a.Ranking) > 0 || b.text(card+" .command") != a.Command ||
				strings.Contains(says, "It is tied with") != (a.Ties != nil) || !strings.Contains(says, strings.Join(printable.Strings(a.Ties), ", ")) {
				t.Errorf("%s at %v: the page says %s, and the command %+v", a.Use, s, says, a)
			}
		}
	}
	if len(picks) < 3 {
		t.Errorf("the controls gave only %v", picks)
	}

	b.each("#requirements :checked", "e.click()")
	b.with("[name=drop-in]", "e.click()")
	b.enter("#ranking-cache [name=bandwidth]", "-1")
	for _, when := range []string{"at first", "after going back"} {
		if got := b.text(".card .answer > .pick"); got != "Stay with json (JSON).\nStay with json (JSON)." || !strings.Contains(b.text("#ranking-cache .alert"), "above 0") {
			t.Errorf("%s, with no drop-in and a bad number: %s", when, b.text(".answer"))
		}
		b.wantAll("#ranking-cache [name=bandwidth]", `e.value === "-1" && e.ariaInvalid === "true" && document.querySelector("[name=drop-in]").checked`, when)
		b.do(chromedp.Navigate("about:blank"))
		b.with("body", "setTimeout(() => history.back())")
		for tries := 0; tries < 200; tries++ {
			if back, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.querySelector(".has-script") !== null`)); back {
				break
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
}

// troubled returns a result that was cut short in a sweep over two CPU counts, with a codec that failed.
func troubled(t *testing.T) *result.Document {
	d := releasedResult(t)
	d.Interrupted = true
	d.Rows = slices.DeleteFunc(d.Rows, func(r result.Row) bool { return r.Mode != bench.Message && r.Mode != bench.File })
	for _, r := range slices.Clone(d.Rows) {
		if r.CPU *= 2; r.Mode == bench.File {
			r.Ops = nil
		}
		d.Rows = append(d.Rows, r)
	}
	failed := result.Row{Codec: unit.ParseCodec("broken"), Compression: unit.None, Setting: d.Rows[0].Setting, Status: result.Failed, Reason: "died: <script>"}
	differing := &d.Rows[slices.IndexFunc(d.Rows, func(r result.Row) bool { return r.Codec != d.Baseline.Codec })]
	difference := finding.Finding{Kind: finding.Silent, Path: "Closed", Step: finding.Writing, Records: 3, Example: finding.Example{Was: "absent", Got: "null"}}
	differing.Findings, differing.Switch = append(differing.Findings, difference), result.NewSwitch(true, finding.List{difference})
	d.Rows, d.Advice = append(d.Rows, failed), nil
	return d
}

func TestThePageCanBeRead(t *testing.T) {
	b := newBrowser(t)
	b.open(troubled(t))
	b.each("details", "e.open = !e.matches('.remark')")
	if got := b.text("header"); !strings.Contains(got, "interrupted") {
		t.Errorf("the header is %s", got)
	}
	b.wantAll("a[href^='#']", "document.querySelector(e.getAttribute('href')) !== null", "a link leads nowhere")
	for mark, want := range map[string]string{".status.lossy a": " becomes ", ".status.failed a": "died: <script>", ".verdict.differs a": "Closed", ".point.rejected a": " becomes "} {
		b.with(mark, "location.hash = e.getAttribute('href')")
		if got := b.text(":target"); !strings.Contains(got, want) {
			t.Errorf("%s leads to %s", mark, got)
		}
	}
	b.wantAll("svg", "[...e.querySelectorAll('.axis')].filter(title => title.textContent).length === 2", "an axis has no title")
	b.wantAll(".multiples svg", "e.querySelectorAll('.step').length === 2", "a sweep's points are not marked")
	const apart = `[...e.closest("svg").querySelectorAll(".point:not(.crowded) text")].every(o => {
		const [a, b] = [e, o].map(x => x.getBoundingClientRect());
		return o === e || a.right <= b.left + 2 || b.right <= a.left + 2 || a.bottom <= b.top + 3 || b.bottom <= a.top + 3 })`
	b.wantAll(".point:not(.crowded) text", apart, "two names overlap")

	const places = "e.dataset.row + e.cells[0].textContent"
	b.with(".section", "e.id = 'first'")
	before := b.each("#first .sortable tbody tr", places)
	b.with("#first .sortable th:nth-child(2) button", "e.click()")
	if after := b.each("#first .sortable tbody tr", places); slices.Equal(before, after) || !slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))) {
		t.Errorf("sorted by name, the places %q are %q", before, after)
	}
	b.enter("#filter", "PROTO")
	b.wantAll(".bars tr:not([hidden])", "e.textContent.includes('proto')", "the filter lets through")
	if b.enter("#filter", "nothing like it"); !strings.Contains(b.text("#matches"), "No codec matches") {
		t.Error("a filter that matches nothing doesn't say so")
	}
	b.enter("#filter", "")

	b.with("[name=no-codegen]", "e.click()")
	b.wantAll(".point, .filtered > tr, .ranking tbody tr", "!e.textContent.includes('protobuf') || e.getBoundingClientRect().width === 0", "a requirement does not hide")
	b.with("[name=no-codegen]", "e.click()")

	b.do(chromedp.EmulateViewport(390, 800))
	b.wantAll("#compatibility .verdict", "e.getBoundingClientRect().right <= 390", "a verdict is off a phone's screen")
	b.wantAll("html", "e.scrollWidth <= innerWidth", "the page is too wide for a phone")
	b.each(".scroll", "e.scrollLeft = 1000")
	b.wantAll("#first .sortable td.name", "e.closest('.scroll').scrollLeft > 0 && e.getBoundingClientRect().left >= 0", "a codec's name scrolls away")

	b.do(chromedp.EmulateViewport(700, 1000))
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}); err != nil {
		t.Fatal(err)
	}
	b.wantAll("table, svg", "e.getBoundingClientRect().right <= 700", "a column is cut in print")
	b.wantAll(".encode", "getComputedStyle(e).printColorAdjust === 'exact'", "a bar is not printed")
}

func releasedResult(t *testing.T) *result.Document {
	t.Helper()
	d, err := result.Parse([]byte(read(t, released)))
	if err != nil {
		t.Fatal(err)
	}
	return d
}
