package easyjson

import "testing"

func TestOnlyWholeTypesInCodeAreReplaced(t *testing.T) {
	aliases := map[string]string{"shop.page[example.com/shop.Item]": "user1", "shop.line": "user2"}
	got := replaceTypes(`f(shop.page[example.com/shop.Item]{}, new(shop.line), shop.lines, myshop.line, "shop.line") // shop.line`, aliases)
	if want := `f(user1{}, new(user2), shop.lines, myshop.line, "shop.line") // shop.line`; got != want {
		t.Errorf("got %s", got)
	}
}
