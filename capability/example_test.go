package capability_test

import (
	"fmt"

	"github.com/repick/repick/capability"
	"github.com/repick/repick/trace"
)

func ExampleClassify() {
	fmt.Println(capability.Classify(trace.Call{Tool: "Grep", Pick: "Grep"}))
	fmt.Println(capability.Classify(trace.Call{Tool: "Bash", Pick: "go test", Shell: true}))
	// Output:
	// search
	// test
}
