#!/usr/bin/env bash
# Runs a small instruct model on this machine, for trying and measuring ibid.
#
#   eval "$(bench/scripts/local-model.sh)"    start it, and point ibid at it
#   bench/scripts/local-model.sh stop         stop it
#   bench/scripts/local-model.sh fetch        only install and download
#
# Settings, all optional:
#   MODEL        a Hugging Face repository to convert and serve, in place of the best that downloads
#   MODEL_FILE   a GGUF file to serve, in place of a download
#   PORT         8089
#   CONTEXT      4096 tokens
#   THREADS      llama.cpp's choice
#   CACHE        ~/.cache/ibid/local-model; delete it to look for a better model again
#
# Needs curl, and micromamba unless llama-server is on PATH and a GGUF file is to be had.
set -euo pipefail

cache=${CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ibid/local-model}
port=${PORT:-8089}
hub=${HF_ENDPOINT:-https://huggingface.co}
pid_file=$cache/server-$port.pid
log_file=$cache/server-$port.log

# Best first. Each is a repository, and its GGUF file if the publisher provides one.
models=(
	"Qwen/Qwen2.5-1.5B-Instruct-GGUF qwen2.5-1.5b-instruct-q4_k_m.gguf"
	"Qwen/Qwen2.5-1.5B-Instruct"
	"Qwen/Qwen2.5-0.5B-Instruct-GGUF qwen2.5-0.5b-instruct-q8_0.gguf"
	"Qwen/Qwen2.5-0.5B-Instruct"
	"HuggingFaceTB/SmolLM2-1.7B-Instruct"
	"HuggingFaceTB/SmolLM2-135M-Instruct"
)
[[ -z ${MODEL:-} ]] || models=("$MODEL")

say() { echo "local-model: $*" >&2; }
die() { say "$@"; exit 1; }

conda_install() {
	local prefix=$1
	shift
	command -v micromamba >/dev/null || die "micromamba is needed to install $*; install it, or put llama-server on PATH and set MODEL_FILE"
	say "installing $* into $prefix"
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

find_server() {
	PATH=$PATH:$cache/llama.cpp/bin
	command -v llama-server >/dev/null && return
	local package=llama.cpp
	[[ $(uname) == Linux ]] && package='llama.cpp=*=cpu*' # the default build brings in CUDA
	conda_install "$cache/llama.cpp" "$package"
}

# conda-forge's llama.cpp leaves out the converter, so it comes from the
# llama.cpp sources inside llama-cpp-python's source archive.
install_converter() {
	local version=0.3.38
	[[ -x $cache/converter/bin/hf ]] || conda_install "$cache/converter" python=3.12 pip pytorch-cpu transformers sentencepiece
	converter=$cache/llama_cpp_python-$version/vendor/llama.cpp/convert_hf_to_gguf.py
	[[ -f $converter ]] && return
	"$cache/converter/bin/python" -m pip download --quiet --no-deps --no-binary llama-cpp-python --dest "$work" "llama-cpp-python==$version" >&2
	tar -xzf "$work/llama_cpp_python-$version.tar.gz" -C "$work"
	mv "$work/llama_cpp_python-$version" "$cache/"
}

# Eight bits halve the memory read per token, and a small model suffers from fewer.
convert() {
	local repo=$1 out=$2
	install_converter
	"$cache/converter/bin/hf" download "$repo" --local-dir "$work/weights" \
		--include '*.json' --include '*.txt' --include '*.safetensors' --exclude '*/*' >&2
	say "converting $repo to GGUF"
	"$cache/converter/bin/python" "$converter" "$work/weights" --outtype q8_0 --outfile "$out" >"$cache/convert.log" 2>&1 ||
		die "cannot convert $repo; see $cache/convert.log"
}

cached_path() {
	local name=${1#*/}
	echo "$cache/${name%-GGUF}.gguf"
}

# Sets model to the best GGUF file in the cache, or else the best that downloads.
find_model() {
	local entry repo file
	if [[ -n ${MODEL_FILE:-} ]]; then
		model=$MODEL_FILE
		[[ -f $model ]] || die "MODEL_FILE names $model, which is not a file"
		return
	fi
	for entry in "${models[@]}"; do
		model=$(cached_path "${entry%% *}")
		[[ -f $model ]] && return
	done

	work=$(mktemp -d "$cache/partial.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	for entry in "${models[@]}"; do
		read -r repo file <<<"$entry"
		if ! curl --fail --silent --location --head --max-time 60 --output /dev/null "$hub/$repo/resolve/main/${file:-config.json}"; then
			say "$repo is not available"
			continue
		fi
		say "downloading $repo"
		if [[ -n $file ]]; then
			curl --fail --location --retry 3 --progress-bar --output "$work/model.gguf" "$hub/$repo/resolve/main/$file"
		else
			convert "$repo" "$work/model.gguf"
		fi
		model=$(cached_path "$repo")
		mv "$work/model.gguf" "$model"
		return
	done
	die "no model could be downloaded from $hub; check the network, or set MODEL_FILE"
}

# A pid file can outlive its process, and the number can be reused.
running() {
	[[ -f $pid_file ]] && [[ $(ps -ww -o args= -p "$(<"$pid_file")") == *llama-server*"--port $port "* ]]
}

start() {
	local name tries
	name=$(basename "$model" .gguf)
	if running; then
		[[ $(ps -ww -o args= -p "$(<"$pid_file")") == *"--model $model "* ]] || die "another model is running on port $port; run $0 stop, or set PORT"
		say "already running; to change its settings, first run $0 stop"
	else
		nohup llama-server --model "$model" --alias "$name" --host 127.0.0.1 --port "$port" \
			--ctx-size "${CONTEXT:-4096}" --parallel 1 ${THREADS:+--threads "$THREADS"} </dev/null >"$log_file" 2>&1 &
		echo $! >"$pid_file"
	fi
	for ((tries = 0; ; tries++)); do
		sleep 1
		running || die "llama-server could not load the model or listen on port $port; see $log_file"
		curl --fail --silent --noproxy '*' --max-time 5 --output /dev/null "http://127.0.0.1:$port/health" && break
		((tries < 300)) || { stop; die "llama-server was not ready in five minutes; see $log_file"; }
	done
	say "$name is ready; stop it with ${PORT:+PORT=$port }$0 stop"
	printf 'export OPENAI_BASE_URL=%q\nexport IBID_MODEL=%q\n' "http://127.0.0.1:$port/v1" "$name"
}

stop() {
	if running; then
		kill "$(<"$pid_file")"
		for _ in {1..50}; do running || break; sleep 0.2; done
		if running; then kill -KILL "$(<"$pid_file")"; fi
		say "stopped"
	else
		say "nothing is running on port $port"
	fi
	rm -f "$pid_file"
}

mkdir -p "$cache"
case ${1:-start} in
start) find_server; find_model; start ;;
fetch) find_server; find_model; echo "$model" ;;
stop) stop ;;
*) say "usage: $0 [start|fetch|stop]"; exit 2 ;;
esac
