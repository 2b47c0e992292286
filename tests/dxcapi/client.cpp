// A client of any library with DXC's interfaces.
//
//   dxc_client LIBRARY compile JOBS FOLDER         writes N.bin, or N.txt with the errors, for the job on line N
//   dxc_client LIBRARY time JOBS THREADS PASSES    prints each pass's seconds, processor seconds and resident MB
//   dxc_client LIBRARY reflect FILE...             prints each one's reflection, and a form feed
//   dxc_client LIBRARY disassemble FILE...         prints each one's code, and a form feed
//
// A job is its source and DXC's flags, with tabs between. CLIENT_LOCALE names a locale for numbers.
#include "interfaces.h"

#include <atomic>
#include <chrono>
#include <clocale>
#include <ctime>
#include <fstream>
#include <sstream>
#include <thread>

static std::string read_file(const std::string &path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

static std::vector<std::string> split(const std::string &text, char separator) {
    std::istringstream stream(text);
    std::vector<std::string> parts;
    for (std::string part; std::getline(stream, part, separator);)
        parts.push_back(part);
    return parts;
}

static Owned<FullResult> run_job(const Library &library, const std::string &job) {
    std::vector<std::string> words = split(job, '\t');
    Owned<CompilerArgs> arguments = library.create<CompilerArgs>();
    for (const std::string &word : words) {
        const char *text = word.c_str();
        arguments->AddArgumentsUTF8(&text, 1);
    }
    Owned<IncludeHandler> includes;
    library.create<Utils>()->CreateDefaultIncludeHandler(&includes.object);
    return library.compile(read_file(words[0]), {arguments->GetArguments(), arguments->GetArguments() + words.size()},
                           includes);
}

static void compile_all(const Library &library, const std::vector<std::string> &jobs, const std::string &folder) {
    for (size_t i = 0; i < jobs.size(); i++) {
        Owned<FullResult> result = run_job(library, jobs[i]);
        std::ofstream(folder + "/" + std::to_string(i) + (result->status() ? ".txt" : ".bin"), std::ios::binary)
            << (result->status() ? result->text(ERRORS) : result->primary());
    }
}

static double resident_megabytes() {
    double all = 0, pages = 0;
    std::ifstream("/proc/self/statm") >> all >> pages;
    return pages * 4096 / 1e6;
}

// One job comes first, so that no pass has the library's start in it.
static int time_passes(const Library &library, const std::vector<std::string> &jobs, int thread_count, int passes) {
    std::atomic<int> failures = run_job(library, jobs[0])->status() != 0;
    for (int pass = 0; pass < passes; pass++) {
        auto start = std::chrono::steady_clock::now();
        clock_t processor_start = clock();
        std::atomic<size_t> next = 0;
        std::vector<std::thread> threads(thread_count);
        for (std::thread &thread : threads)
            thread = std::thread([&] {
                for (size_t i; (i = next++) < jobs.size();)
                    failures += run_job(library, jobs[i])->status() != 0;
            });
        for (std::thread &thread : threads)
            thread.join();
        printf("%f %f %f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
               double(clock() - processor_start) / CLOCKS_PER_SEC, resident_megabytes());
    }
    return failures != 0;
}

static std::string disassemble(const Library &library, const std::string &bytes) {
    Buffer buffer{bytes.data(), bytes.size(), 0};
    Owned<FullResult> result;
    library.create<Compiler3>()->Disassemble(&buffer, FullResult::id, result.place());
    return result && !result->status() ? result->text(DISASSEMBLY) : "";
}

int main(int count, char **words) {
    if (count < 4)
        return 2;
    if (getenv("CLIENT_LOCALE") && !setlocale(LC_NUMERIC, getenv("CLIENT_LOCALE")))
        return 2;
    Library library(words[1]);
    std::string mode = words[2];
    if (mode == "time" && count == 6)
        return time_passes(library, split(read_file(words[3]), '\n'), std::stoi(words[4]), std::stoi(words[5]));
    if (mode == "compile" && count == 5)
        compile_all(library, split(read_file(words[3]), '\n'), words[4]);
    else if (mode == "reflect" || mode == "disassemble")
        for (int i = 3; i < count; i++)
            printf("%s\f", (mode == "reflect" ? library.reflect(read_file(words[i]))
                                              : disassemble(library, read_file(words[i])))
                               .c_str());
    else
        return 2;
}
