package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"serbench/internal/printable"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const released = "../internal/result/testdata/v1.json"

func TestThePageInABrowser(t *testing.T) {
	page := filepath.Join(t.TempDir(), "report.html")
	write(t, page, call{}.ok(t, "report", released, "-format=html").stdout)

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(tool(t, "chromium")), chromedp.WindowSize(390, 800),
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	var mu sync.Mutex
	var faults []string
	requests := 0
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			if requests++; !strings.HasSuffix(e.Request.URL, "/report.html") && !strings.HasPrefix(e.Request.URL, "data:") {
				faults = append(faults, "a request for "+e.Request.URL)
			}
		}
	}))
	defer closeTab()
	do := func(actions ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, actions...); err != nil {
			t.Fatal(err)
		}
	}
	enterText := func(selector, text string) chromedp.Action[chromedp.Void] {
		return chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`{ const e = document.querySelector(%q); e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true})) }`, selector, text))
	}
	texts := func(selector, property string) []string {
		t.Helper()
		found, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.%s)`, selector, property)))
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	do(chromedp.Navigate("file://" + filepath.ToSlash(page)))

	orders := map[string]bool{}
	for _, s := range [][2]string{{"125", "1"}, {"0.5", "1"}, {"10000", "0"}, {"40", "100"}} {
		for _, a := range (call{}).document(t, "report", released, "-bandwidth", s[0]+"MB/s", "-reads", s[1]).Advice {
			section := "#ranking-" + a.Use
			do(enterText(section+" [name=bandwidth]", s[0]), enterText(section+" [name=reads]", s[1]))
			got := texts(section+" tbody tr:not(.barred)", "dataset.name")
			if orders[a.Use+fmt.Sprint(got)] = true; !slices.Equal(got, printable.Strings(a.Ranking)) {
				t.Errorf("%s at %v: the page ranks %v, and the command %v", a.Use, s, got, a.Ranking)
			}
		}
	}
	if len(orders) <= 3 {
		t.Errorf("the controls changed no order: %v", orders)
	}

	do(chromedp.Evaluate[chromedp.Void](`document.querySelector(".sortable th:nth-child(2) button").click()`))
	if names := texts("details:first-of-type > details .sortable td:nth-child(2)", "textContent"); len(names) < 3 || !slices.IsSorted(names) {
		t.Errorf("sorted by name: %q", names)
	}
	do(enterText("#filter", "PROTO"))
	if names := texts(".bars tr:not([hidden])", "textContent"); len(names) == 0 || slices.ContainsFunc(names, func(n string) bool { return !strings.Contains(n, "proto") }) {
		t.Errorf("filtered: %q", names)
	}
	do(chromedp.EmulateViewport(390, 800))
	if fits := texts("html", "scrollWidth <= innerWidth ? 'yes' : 'no'"); fits[0] != "yes" {
		t.Error("the page is too wide for a phone")
	}
	mu.Lock()
	defer mu.Unlock()
	if len(faults) > 0 || requests == 0 {
		t.Errorf("the browser reports %d requests, and %q", requests, faults)
	}
}
