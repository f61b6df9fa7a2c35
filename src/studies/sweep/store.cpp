#include "sweep/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>

#include "results/saved_run.hpp"
#include "sweep/earlier_formats.hpp"

namespace gapsim {
namespace {

constexpr int patience_ms = 10'000;
constexpr int application_id = 0x67617073;  // "gaps"

constexpr const char* schema = R"(
  CREATE TABLE IF NOT EXISTS plan (json TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS cells (position INTEGER PRIMARY KEY, id TEXT NOT NULL, duration_ns INTEGER NOT NULL,
                                    scenario TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS runs (cell TEXT, seed INTEGER, status TEXT NOT NULL, result TEXT NOT NULL,
                                   PRIMARY KEY (cell, seed)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, content BLOB NOT NULL);
  DELETE FROM plan;
  DELETE FROM cells;
)";

std::int64_t as_integer(std::uint64_t number) { return static_cast<std::int64_t>(number); }

/// A function for SQL, since SQLite may lack its own JSON functions before 3.38.
void is_of_earlier_format(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const auto* text = static_cast<const char*>(sqlite3_value_blob(*arguments));
  const auto size = static_cast<std::size_t>(sqlite3_value_bytes(*arguments));
  sqlite3_result_int(context, format_of({text, size}) < format_version ? 1 : 0);
}

std::string fingerprint_of(const Row& row) { return json_of(row.text).value("fingerprint", ""); }

/// Up to the first look that decides the cell, or at which a run is missing or has failed.
std::uint64_t replications_called_for(const Plan& plan, const Targets& targets, std::size_t cell,
                                      std::span<const Row> rows) {
  std::vector<std::vector<double>> values(targets.list.size());
  std::size_t taken = 0;
  const auto outcome_of = [&](std::size_t target) {
    return plan.judge(cell, targets.list[target], values[target], taken);
  };
  const bool more_are_in_vain =
      !targets.objection_to(plan.cells[cell].risks).empty() || plan.is_beyond_proof(cell);
  for (const std::uint64_t look : targets.looks(plan.replications)) {
    if (more_are_in_vain && taken > 0 && taken == rows.size()) return taken;
    for (; taken < look; ++taken) {
      if (taken == rows.size() || plan.replication_of(rows[taken].run) != taken || !rows[taken].ok) return look;
      targets.add_values(parse_summary(rows[taken].text), values);
    }
    if (outcome_of_all(mapped(numbers_below(values.size()), outcome_of)) != Outcome::undecided) return look;
  }
  return targets.max_replications;
}

struct StoreBusy : CouldNotFinish {
  using CouldNotFinish::CouldNotFinish;
};

/// SQLite's errors do not say which file they are about, nor what the system said of it.
template <class Error, class Work>
auto naming(const Path& folder, const std::unique_ptr<SQLite::Database>& database, const Work& work) {
  try {
    return work();
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_BUSY)
      throw StoreBusy(fmt::format("{}: another program is in the middle of using it; close that, and try again",
                                  (folder / "sweep.db").string()));
    const int cause =
        database && error.getErrorCode() == SQLITE_IOERR ? sqlite3_system_errno(database->getHandle()) : 0;
    throw Error(fmt::format("{}: {}", (folder / "sweep.db").string(),
                            cause == 0 ? error.what() : std::generic_category().message(cause)));
  } catch (const Json::exception& error) {
    throw BadInput(fmt::format("{}: is damaged: {}", (folder / "sweep.db").string(), error.what()));
  }
}

}  // namespace

Store::Store(const Path& folder, Access access) : folder_(folder) {
  if (!holds_result(folder, sweep_folder))
    throw BadInput(fmt::format("{}: has no sweep.db, so it is not a gapsim sweep", folder.string()));
  naming<BadInput>(folder, database_, [&] {
    open(access == Access::write ? SQLite::OPEN_READWRITE : SQLite::OPEN_READONLY);
    read_plan();
  });
}

Store::Store(const Path& folder, Plan plan, const NewIds& new_ids) : folder_(folder), plan_(std::move(plan)) {
  naming<CouldNotFinish>(folder, database_, [&] {
    open(SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    write_plan(new_ids);
  });
}

Store::~Store() = default;

void Store::open(int flags) {
  constexpr int oldest_sqlite = 3'035'000;
  if (sqlite3_libversion_number() < oldest_sqlite)
    throw CouldNotFinish(
        fmt::format("sweeps need SQLite 3.35 or later, and this system has {}", sqlite3_libversion()));
  // Only a writer can undo what a killed one had begun. SQLite still opens a protected file to read.
  const bool writing = flags != SQLite::OPEN_READONLY;
  if (!writing && exists(folder_ / "sweep.db-journal")) flags = SQLite::OPEN_READWRITE;
  // An absolute path cannot be taken for a URI.
  database_ = std::make_unique<SQLite::Database>(absolute(folder_ / "sweep.db").string(), flags, patience_ms);
  database_->createFunction("is_of_earlier_format", 1, /*abDeterministic=*/true, nullptr, is_of_earlier_format);
  // Not a write-ahead log, which needs memory that machines cannot share. Earlier releases could leave one on.
  if (writing) database_->tryExec("PRAGMA journal_mode = DELETE; PRAGMA synchronous = NORMAL");
}

void Store::read_plan() {
  const std::string file = (folder_ / "sweep.db").string();
  if (database_->execAndGet("PRAGMA application_id").getInt() != application_id)
    throw BadInput(file + ": was not written by gapsim");
  if (const int format = database_->execAndGet("PRAGMA user_version").getInt();
      std::cmp_greater(format, format_version)) {
    throw NewerFormat(file, static_cast<std::uint64_t>(format));
  }
  const SQLite::Transaction one_moment(*database_);
  std::vector<Cell> cells;
  SQLite::Statement query(*database_, "SELECT id, scenario, duration_ns FROM cells ORDER BY position");
  while (query.executeStep()) {
    cells.push_back(
        {query.getColumn(0).getString(), query.getColumn(1).getString(), Time{query.getColumn(2).getInt64()}});
  }
  plan_ = plan_from_json(json_of(database_->execAndGet("SELECT json FROM plan").getString()), std::move(cells));
  SQLite::Statement files(*database_, "SELECT name, content FROM files");
  while (files.executeStep())
    plan_.attachments[files.getColumn(0).getString()] = shared(files.getColumn(1).getString());
  if (!plan_.is_consistent()) throw BadInput(file + ": is damaged: its cells do not match its plan");
  if (has_cells_of_earlier_format(plan_)) reread_ = bring_up_to_date(plan_, folder_);
}

void Store::write_plan(const NewIds& new_ids) {
  SQLite::Transaction transaction(*database_);
  database_->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", application_id,
                              format_version, schema));
  SQLite::Statement insert_plan(*database_, "INSERT INTO plan VALUES (?)");
  insert_plan.bind(1, compact(plan_json(plan_)));
  insert_plan.exec();
  SQLite::Statement insert_cell(*database_, "INSERT INTO cells VALUES (?, ?, ?, ?)");
  for (std::size_t position = 0; position < plan_.cells.size(); ++position, insert_cell.reset()) {
    const Cell& cell = plan_.cells[position];
    SQLite::bind(insert_cell, as_integer(position), cell.id, cell.duration.count(), cell.scenario);
    insert_cell.exec();
  }
  for (const auto& [name, text] : plan_.attachments) {
    SQLite::Statement insert_file(*database_, "INSERT OR REPLACE INTO files VALUES (?, CAST(? AS BLOB))");
    SQLite::bind(insert_file, name, *text);
    insert_file.exec();
  }
  for (const auto& [old_id, new_id] : new_ids) {
    SQLite::Statement rename(*database_, "UPDATE OR IGNORE runs SET cell = ? WHERE cell = ?");
    SQLite::bind(rename, new_id, old_id);
    rename.exec();
  }
  transaction.commit();
}

void Store::insert(std::span<const Row> rows) {
  SQLite::Statement statement(*database_, R"(
    INSERT INTO runs VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET status = excluded.status, result = excluded.result
    WHERE status != 'ok' OR (excluded.status = 'ok' AND is_of_earlier_format(result)))");
  for (const Row& row : rows) {
    SQLite::bind(statement, plan_.cells[plan_.cell_of(row.run)].id, as_integer(plan_.seed_of(row.run)),
                 row.ok ? "ok" : "failed", row.text);
    statement.exec();
    statement.reset();
  }
}

bool Store::add_unless_busy(std::span<const Row> rows) {
  bool added = true;
  database_->setBusyTimeout(0);
  try {
    add(rows);
  } catch (const StoreBusy&) {
    added = false;
  }
  database_->setBusyTimeout(patience_ms);
  return added;
}

void Store::add(std::span<const Row> rows) {
  naming<CouldNotFinish>(folder_, database_, [&] {
    SQLite::Transaction transaction(*database_);
    insert(rows);
    transaction.commit();
  });
}

std::vector<Row> Store::rows_for(const Plan& plan, std::size_t cell) const {
  return naming<CouldNotFinish>(folder_, database_, [&] {
    SQLite::Statement query(*database_,
                            "SELECT seed - ?2, status = 'ok', result FROM runs WHERE cell = ?1 AND seed >= ?2 "
                            "AND seed < ?3 ORDER BY seed");
    SQLite::bind(query, plan.cells[cell].id, as_integer(plan.seed),
                 as_integer(plan.seed + plan.most_replications()));
    std::vector<Row> rows;
    while (query.executeStep()) {
      rows.push_back({cell * plan.most_replications() + query.getColumn(0).getUInt(),
                      query.getColumn(1).getInt() != 0, query.getColumn(2).getString()});
      bring_up_to_date(rows.back(), plan.cells[cell].risks);
    }
    return rows;
  });
}

CellRows Store::rows(std::size_t cell) const {
  CellRows result{plan_.replications, rows_for(plan_, cell)};
  if (plan_.targets) result.replications = replications_called_for(plan_, *plan_.targets, cell, result.rows);
  std::erase_if(result.rows,
                [&](const Row& row) { return plan_.replication_of(row.run) >= result.replications; });
  return result;
}

std::vector<std::uint64_t> Store::missing(Shard shard) const {
  std::vector<std::uint64_t> runs;
  for (std::size_t cell = 0; cell < plan_.cells.size(); ++cell) {
    const CellRows there = rows(cell);
    std::vector<bool> done(there.replications);
    for (const Row& row : there.rows) done[plan_.replication_of(row.run)] = row.ok && !row.outdated;
    for (std::uint64_t replication = 0; replication < done.size(); ++replication) {
      const std::uint64_t run = cell * plan_.most_replications() + replication;
      if (!done[replication] && plan_.is_in(shard, run)) runs.push_back(run);
    }
  }
  return runs;
}

void Store::absorb(const Store& other, Shard shard) {
  naming<CouldNotFinish>(folder_, database_, [&] {
    SQLite::Transaction transaction(*database_);
    for (std::size_t cell = 0; cell < plan_.cells.size(); ++cell) {
      std::vector<Row> theirs = other.rows_for(plan_, cell);
      std::erase_if(theirs, [&](const Row& row) { return !plan_.is_in(shard, row.run); });
      for (const Row& ours : rows_for(plan_, cell)) {
        const auto same = std::ranges::lower_bound(theirs, ours.run, {}, &Row::run);
        if (same != theirs.end() && same->run == ours.run && same->ok && ours.ok && !same->outdated &&
            !ours.outdated && fingerprint_of(*same) != fingerprint_of(ours)) {
          throw BadInput(fmt::format("{}: has another result than the others for {} with seed {}",
                                     other.folder_.string(), plan_.describe(cell), plan_.seed_of(ours.run)));
        }
      }
      insert(theirs);
    }
    transaction.commit();
  });
}

}  // namespace gapsim
