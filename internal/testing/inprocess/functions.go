package inprocess

import (
	"math/big"
	"net/netip"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var functions = map[string]function.Function{
	"can": tryfunc.CanFunc, "try": tryfunc.TryFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
	"flatten": stdlib.FlattenFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc,
	"length": stdlib.LengthFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),
	"cidrhost": onPrefix(1, func(prefix netip.Prefix, numbers []int64) string {
		return offset(prefix, numbers[0], prefix.Addr().BitLen()).Addr().String()
	}),
	"cidrsubnet": onPrefix(2, func(prefix netip.Prefix, numbers []int64) string {
		return offset(prefix, numbers[1], prefix.Bits()+int(numbers[0])).String()
	}),
}

// onPrefix is a function of a CIDR and so many whole numbers.
func onPrefix(count int, compute func(netip.Prefix, []int64) string) function.Function {
	parameters := []function.Parameter{{Type: cty.String}}
	for range count {
		parameters = append(parameters, function.Parameter{Type: cty.Number})
	}
	return function.New(&function.Spec{Params: parameters, Type: function.StaticReturnType(cty.String), Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		prefix, err := netip.ParsePrefix(args[0].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		numbers := make([]int64, count)
		for i := range numbers {
			numbers[i], _ = args[i+1].AsBigFloat().Int64()
		}
		return cty.StringVal(compute(prefix.Masked(), numbers)), nil
	}})
}

// offset is the nth prefix of a length within another.
func offset(prefix netip.Prefix, n int64, length int) netip.Prefix {
	bytes := prefix.Addr().AsSlice()
	distance := new(big.Int).Lsh(big.NewInt(n), uint(prefix.Addr().BitLen()-length))
	address, _ := netip.AddrFromSlice(distance.Add(distance, new(big.Int).SetBytes(bytes)).FillBytes(bytes))
	return netip.PrefixFrom(address, length)
}
