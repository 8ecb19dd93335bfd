openapi: 3.1.0
info:
  title: runproof
  version: '1'
  summary: Replays submitted game runs, and ranks only what it replayed.
  description: |
    Keys and tickets travel as `Authorization: Bearer`. An admin key can do all that a backend key can.

    Every refusal is an RFC 9457 problem with a `code`. On any route, 429 and 503 come with
    `Retry-After` and mean that the same request can be sent again. Later releases may add members
    to any answer.
  license: { name: MIT, identifier: MIT }
servers:
  - url: /
security: []
tags:
  - { name: verifying, description: Judging a demo without storing it. }
  - { name: boards, description: 'Boards, tickets and ranked runs.' }
  - { name: accounts, description: "Players' own identities." }
  - { name: moderating, description: 'Removing, banning and erasing.' }
  - { name: operating, description: 'Probes, metrics and this description.' }

paths:
  /v1/verify:
    post:
      operationId: verifyDemo
      tags: [verifying]
      summary: Judge a demo, and store nothing
      description: Needs a backend key if the service was started with `--require-key`.
      security: [{}, backendKey: []]
      parameters:
        - { name: game, in: query, description: For a demo that names none., schema: { type: string } }
      requestBody: { $ref: '#/components/requestBodies/Demo' }
      responses:
        '200':
          description: The demo is `verified` or has `diverged`.
          content: { application/json: { schema: { $ref: '#/components/schemas/Verdict' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/games:
    get:
      operationId: listGames
      tags: [verifying]
      summary: List the games, their versions and their levels
      responses:
        '200':
          description: The catalog.
          content: { application/json: { schema: { $ref: '#/components/schemas/Games' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/games/{game}/levels/{level}:
    get:
      operationId: getBuiltInLevel
      tags: [verifying]
      summary: Get a built-in level, cooked, with the files that the page draws it from
      description: The levels of a `--games` folder are never sent.
      parameters:
        - { name: game, in: path, required: true, schema: { type: string } }
        - { name: level, in: path, required: true, schema: { type: string } }
      responses:
        '200':
          description: The level. Its scenes are in the cooked block's order.
          content:
            application/json:
              schema:
                type: object
                required: [gameVersion, levelHash, cooked, scenes]
                properties:
                  gameVersion: { type: string }
                  levelHash: { type: string }
                  cooked: { type: string, contentEncoding: base64 }
                  scenes:
                    type: array
                    items:
                      type: object
                      required: [document]
                      properties:
                        document: { type: object, description: The scene's JSON file. }
                        mesh: { type: string, contentEncoding: base64, description: Its .glb file. }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/boards:
    get:
      operationId: listBoards
      tags: [boards]
      summary: List the boards with their settings, by name
      parameters: [{ $ref: '#/components/parameters/limit' }, { $ref: '#/components/parameters/cursor' }]
      responses:
        '200':
          description: A page of boards.
          content:
            application/json:
              schema:
                type: object
                required: [boards, next]
                properties:
                  boards: { type: array, items: { $ref: '#/components/schemas/Board' } }
                  next: { $ref: '#/components/schemas/Next' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/boards/{board}:
    parameters: [{ $ref: '#/components/parameters/board' }]
    get:
      operationId: getBoard
      tags: [boards]
      summary: Read a page of a board's ranking
      parameters:
        - { $ref: '#/components/parameters/limit' }
        - { $ref: '#/components/parameters/cursor' }
        - name: around
          in: query
          description: |
            A player, whose entry is then in the middle of the page as far as the board's ends
            allow; with `limit=1` the page is their entry. 404 if they have none.
          schema: { $ref: '#/components/schemas/Player' }
        - name: player
          in: query
          description: Only these players' entries, with their true ranks, in one answer.
          schema: { type: array, maxItems: 500, items: { $ref: '#/components/schemas/Player' } }
        - name: name
          in: query
          description: Only the entries of the player, or the accounts, of this name.
          schema: { $ref: '#/components/schemas/Player' }
      responses:
        '200':
          description: The board's settings and entries, best first.
          content:
            application/json:
              schema:
                allOf: [{ $ref: '#/components/schemas/Board' }]
                type: object
                required: [entries, next]
                properties:
                  entries: { type: array, items: { $ref: '#/components/schemas/Entry' } }
                  previous: { type: [string, 'null'], description: 'The `cursor` of the page before, or null on the first.' }
                  next: { $ref: '#/components/schemas/Next' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    put:
      operationId: putBoard
      tags: [boards]
      summary: Create a board, or replace its settings
      description: |
        An unknown setting is refused. Once a board holds runs, a change to `game`, `levelHash`,
        `rankBy`, `order`, `endStates` or `seed` gets 409.
      security: [adminKey: []]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/BoardSettings' } } }
      responses:
        '200':
          description: The board was changed.
          content: { application/json: { schema: { $ref: '#/components/schemas/Board' } } }
        '201':
          description: The board was created.
          content: { application/json: { schema: { $ref: '#/components/schemas/Board' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    patch:
      operationId: patchBoard
      tags: [boards]
      summary: Change some of a board's settings
      description: A null gives a setting its default.
      security: [adminKey: []]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/SettingChanges' } } }
      responses:
        '200':
          description: The board was changed.
          content: { application/json: { schema: { $ref: '#/components/schemas/Board' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    delete:
      operationId: removeBoard
      tags: [boards]
      summary: Remove a board with its runs
      security: [adminKey: []]
      responses:
        '204':
          description: The board is gone.
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/boards/{board}/tickets:
    parameters: [{ $ref: '#/components/parameters/board' }]
    post:
      operationId: issueTicket
      tags: [boards]
      summary: Get a ticket for one run
      description: |
        Needs no key with `guests`, and takes an account's secret with `accounts`. Refused as
        `board_closed` outside the board's times or when the player has no attempts left, as `banned`,
        as `wrong_board` for a version that does not rank, and as `busy` if the level or runner is missing.
      security: [backendKey: [], {}]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/TicketRequest' } } }
      responses:
        '201':
          description: The run's clock has started.
          content: { application/json: { schema: { $ref: '#/components/schemas/Ticket' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/boards/{board}/runs:
    parameters: [{ $ref: '#/components/parameters/board' }]
    post:
      operationId: submitRun
      tags: [boards]
      summary: Store, verify and rank a run
      description: |
        A refusal that was stored has the run's `id` and its verdict among its members. It is always
        safe to send the same request again.
      security: [ticket: [], backendKey: []]
      parameters:
        - { name: player, in: query, description: Needed with a key., schema: { $ref: '#/components/schemas/Player' } }
      requestBody: { $ref: '#/components/requestBodies/Demo' }
      responses:
        '200':
          description: This player has sent this demo before. The first answer, even if it was a refusal.
          content: { application/json: { schema: { $ref: '#/components/schemas/Run' } } }
        '201':
          description: The run is `verified`, with `rank` and `token`, or has `diverged`.
          headers: { Location: { $ref: '#/components/headers/Location' } }
          content: { application/json: { schema: { $ref: '#/components/schemas/Run' } } }
        '202':
          description: The run is stored, and its verdict will be at `Location`.
          headers: { Location: { $ref: '#/components/headers/Location' } }
          content:
            application/json:
              schema:
                type: object
                required: [id, verdict]
                properties: { id: { $ref: '#/components/schemas/RunId' }, verdict: { const: pending } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/series:
    get:
      operationId: listSeries
      tags: [boards]
      summary: List the series with their settings, by name
      parameters: [{ $ref: '#/components/parameters/limit' }, { $ref: '#/components/parameters/cursor' }]
      responses:
        '200':
          description: A page of series.
          content:
            application/json:
              schema:
                type: object
                required: [series, next]
                properties:
                  series: { type: array, items: { $ref: '#/components/schemas/Series' } }
                  next: { $ref: '#/components/schemas/Next' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/series/{series}:
    parameters: [{ $ref: '#/components/parameters/series' }]
    get:
      operationId: getSeries
      tags: [boards]
      summary: Read a series' settings, and the editions of the levels that it has met
      responses:
        '200':
          description: The series.
          content: { application/json: { schema: { $ref: '#/components/schemas/Series' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    put:
      operationId: putSeries
      tags: [boards]
      summary: Create a series, or replace its settings
      description: 409 as for a board, and if a board has a name that the series would need.
      security: [adminKey: []]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/SeriesSettings' } } }
      responses:
        '200':
          description: The series was changed.
          content: { application/json: { schema: { $ref: '#/components/schemas/Series' } } }
        '201':
          description: The series was created.
          content: { application/json: { schema: { $ref: '#/components/schemas/Series' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    patch:
      operationId: patchSeries
      tags: [boards]
      summary: Change some of a series' settings, on all its boards
      description: A null gives a setting its default.
      security: [adminKey: []]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/SettingChanges' } } }
      responses:
        '200':
          description: The series was changed.
          content: { application/json: { schema: { $ref: '#/components/schemas/Series' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    delete:
      operationId: removeSeries
      tags: [boards]
      summary: Remove a series with its boards and runs
      security: [adminKey: []]
      responses:
        '204':
          description: The series is gone.
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/series/{series}/editions:
    parameters: [{ $ref: '#/components/parameters/series' }]
    post:
      operationId: moveEdition
      tags: [boards]
      summary: Move a level to another edition, with new boards
      description: The level's boards so far get `:edition-N` after their names.
      security: [adminKey: []]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/EditionRequest' } } }
      responses:
        '200':
          description: The edition that the series ranks now.
          content: { application/json: { schema: { $ref: '#/components/schemas/Edition' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/series/{series}/tickets:
    parameters: [{ $ref: '#/components/parameters/series' }]
    post:
      operationId: issueSeriesTicket
      tags: [boards]
      summary: Get a ticket for one run of a level
      description: |
        Needs no key with `guests`, and takes an account's secret with `accounts`. Refused as
        `board_closed` outside the board's times or when the player has no attempts left, as `banned`,
        as `wrong_board` for a version that does not rank, and as `busy` if the level or runner is missing.
      security: [backendKey: [], {}]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/TicketRequest' } } }
      responses:
        '201':
          description: The run's clock has started.
          content: { application/json: { schema: { $ref: '#/components/schemas/Ticket' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/series/{series}/runs:
    parameters: [{ $ref: '#/components/parameters/series' }]
    post:
      operationId: submitSeriesRun
      tags: [boards]
      summary: Store, verify and rank a run on every period
      description: |
        A refusal that was stored has the run's `id` and its verdict among its members. It is always
        safe to send the same request again.
      security: [ticket: [], backendKey: []]
      parameters:
        - { name: player, in: query, description: Needed with a key., schema: { $ref: '#/components/schemas/Player' } }
      requestBody: { $ref: '#/components/requestBodies/Demo' }
      responses:
        '200':
          description: This player has sent this demo before. The first answer, even if it was a refusal.
          content: { application/json: { schema: { $ref: '#/components/schemas/Run' } } }
        '201':
          description: The run is `verified`, with `rank` and `token`, or has `diverged`.
          headers: { Location: { $ref: '#/components/headers/Location' } }
          content: { application/json: { schema: { $ref: '#/components/schemas/Run' } } }
        '202':
          description: The run is stored, and its verdict will be at `Location`.
          headers: { Location: { $ref: '#/components/headers/Location' } }
          content:
            application/json:
              schema:
                type: object
                required: [id, verdict]
                properties: { id: { $ref: '#/components/schemas/RunId' }, verdict: { const: pending } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/runs:
    get:
      operationId: listRuns
      tags: [boards]
      summary: List stored runs, oldest first
      security: [backendKey: []]
      parameters:
        - { name: board, in: query, schema: { type: string } }
        - { name: player, in: query, schema: { $ref: '#/components/schemas/Player' } }
        - { name: verdict, in: query, schema: { $ref: '#/components/schemas/Outcome' } }
        - { name: platform, in: query, schema: { type: string } }
        - { name: buildStamp, in: query, schema: { type: string } }
        - { name: standing, in: query, description: '`held` is the moderators'' queue.', schema: { $ref: '#/components/schemas/Standing' } }
        - { name: order, in: query, description: '`desc` lists the newest first.', schema: { type: string, enum: [asc, desc] } }
        - { $ref: '#/components/parameters/limit' }
        - { $ref: '#/components/parameters/cursor' }
      responses:
        '200':
          description: A page of runs, without ranks and tokens.
          content:
            application/json:
              schema:
                type: object
                required: [runs, next]
                properties:
                  runs: { type: array, items: { $ref: '#/components/schemas/Run' } }
                  next: { $ref: '#/components/schemas/Next' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/runs/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      operationId: getRun
      tags: [boards]
      summary: Read a run's verdict
      description: Open to anyone, without the token, where the board's `demos` allows.
      security: [backendKey: [], ticket: [], {}]
      responses:
        '200':
          description: The run, with its player's rank as it is now.
          content: { application/json: { schema: { $ref: '#/components/schemas/Run' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    delete:
      operationId: removeRun
      tags: [moderating]
      summary: Remove a run, and promote its player's next best
      security: [adminKey: []]
      responses:
        '204': { description: The run and its demo are gone. }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/runs/{id}/standing:
    parameters: [{ $ref: '#/components/parameters/id' }]
    put:
      operationId: setStanding
      tags: [moderating]
      summary: Approve or hide a verified run, or put it back in the queue
      security: [moderatorKey: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [standing]
              properties: { standing: { $ref: '#/components/schemas/Standing' }, note: { $ref: '#/components/schemas/Note' } }
      responses:
        '200':
          description: The run.
          content: { application/json: { schema: { $ref: '#/components/schemas/Run' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/runs/{id}/demo:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      operationId: getDemo
      tags: [boards]
      summary: Download a run's demo
      description: Open to anyone where the board's `demos` allows. 410 once it has expired.
      security: [backendKey: [], ticket: [], {}]
      responses:
        '200':
          description: The bytes that were submitted.
          content: { application/json: {}, application/zstd: {}, application/gzip: {} }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/runs/{id}/comparison:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      operationId: compareRuns
      tags: [boards]
      summary: Compare a run's inputs with another's
      description: Each counts through its end. 410 if a demo has expired, and 422 for a tape in a game's own encoding.
      security: [backendKey: []]
      parameters: [{ name: with, in: query, required: true, schema: { $ref: '#/components/schemas/RunId' } }]
      responses:
        '200':
          description: What `runproof compare --json` prints.
          content: { application/json: { schema: { $ref: '#/components/schemas/Comparison' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/runs/{id}/snapshot:
    parameters: [{ $ref: '#/components/parameters/id' }]
    put:
      operationId: putSnapshot
      tags: [boards]
      summary: Compare a diverged run's client state with the replay's
      description: |
        Once a run: the same bytes again get 200, and others 409, as does a run that has not
        diverged. It is the client's word and changes no verdict. 410 once the demo has expired.
      security: [backendKey: [], ticket: []]
      parameters:
        - name: step
          in: query
          required: true
          description: The run's `divergence.step`.
          schema: { type: integer }
        - name: source
          in: query
          description: Whether it is the live state, or was made by playing the tape again.
          schema: { type: string, enum: [live, replayed], default: live }
      requestBody:
        required: true
        description: The snapshot, as the game's runner gives states. At most 4 MiB, also uncompressed.
        content: { application/json: {}, application/zstd: {}, application/gzip: {} }
      responses:
        '200':
          description: The run, whose `divergence` now has `fields`.
          content: { application/json: { schema: { $ref: '#/components/schemas/Run' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/runs/{id}/explanation:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      operationId: getExplanation
      tags: [moderating]
      summary: Search for the edit that accounts for a diverged run's digests
      description: Takes up to a second, and changes no verdict. 410 once the demo has expired.
      security: [backendKey: []]
      responses:
        '200':
          description: The verdict, with what `runproof explain --json` adds.
          content:
            application/json:
              schema:
                allOf: [{ $ref: '#/components/schemas/Verdict' }]
                type: object
                required: [id, edit, laterEdits]
                properties:
                  id: { $ref: '#/components/schemas/RunId' }
                  step: { type: integer }
                  seconds: { type: number }
                  inputs: { type: array, items: { type: object } }
                  events: { type: array, items: { type: object } }
                  edit: { oneOf: [{ $ref: '#/components/schemas/Edit' }, { type: 'null' }] }
                  laterEdits: { type: array, items: { $ref: '#/components/schemas/Edit' } }
                  searchError: { $ref: '#/components/schemas/Reason' }
                  firstDifference: { $ref: '#/components/schemas/Edit' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/desyncs:
    get:
      operationId: listDesyncs
      tags: [moderating]
      summary: Group diverged runs by first field, version, platform and build
      description: Counts the diverged runs whose demos are still kept.
      security: [backendKey: []]
      parameters:
        - { name: game, in: query, schema: { type: string } }
        - { $ref: '#/components/parameters/limit' }
      responses:
        '200':
          description: The groups, the one of most runs first.
          content:
            application/json:
              schema:
                type: object
                required: [desyncs]
                properties:
                  desyncs:
                    type: array
                    items:
                      type: object
                      required: [field, kind, gameVersion, platform, buildStamp, runs, players, example]
                      properties:
                        field:
                          type: [string, 'null']
                          description: With its indices folded to `[]`. Null if the snapshots are equal, or none was sent.
                        hasSnapshot: { type: boolean, description: Whether these runs' clients sent their snapshots. }
                        kind: { type: string, enum: [rounding, other] }
                        game: { type: string }
                        gameVersion: { type: string }
                        platform: { type: [string, 'null'] }
                        buildStamp: { type: [string, 'null'] }
                        runs: { type: integer }
                        players: { type: integer }
                        example: { $ref: '#/components/schemas/RunId' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/events:
    get:
      operationId: listEvents
      tags: [boards]
      summary: Follow every verdict and removal, in commit order
      security: [backendKey: []]
      parameters:
        - name: after
          in: query
          description: The `next` of the page before.
          schema: { type: integer, minimum: 0, default: 0 }
        - { $ref: '#/components/parameters/limit' }
      responses:
        '200':
          description: The next events, or none yet.
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  events: { type: array, items: { $ref: '#/components/schemas/Event' } }
                  next: { type: integer }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/accounts:
    post:
      operationId: createAccount
      tags: [accounts]
      summary: Make a device account, or sign in with Steam
      description: Needs `serve --accounts`. A ticket that Steam refuses is 401, and Steam being down is 503.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: { type: string, description: 1 to 64 characters once normalised. Optional with `steamTicket`. }
                steamTicket: { type: string, maxLength: 5120, description: "The bytes from `GetAuthTicketForWebApi`, in hex." }
      responses:
        '201':
          description: The account, with a new secret that is shown only here.
          content:
            application/json:
              schema:
                allOf: [{ $ref: '#/components/schemas/Account' }]
                type: object
                required: [secret]
                properties: { secret: { type: string } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/me:
    get:
      operationId: getAccount
      tags: [accounts]
      summary: Read one's own account
      security: [accountSecret: []]
      responses:
        '200':
          description: The account.
          content: { application/json: { schema: { $ref: '#/components/schemas/Account' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    patch:
      operationId: renameAccount
      tags: [accounts]
      summary: Change one's display name
      security: [accountSecret: []]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [name], additionalProperties: false, properties: { name: { type: string } } }
      responses:
        '200':
          description: The account, renamed.
          content: { application/json: { schema: { $ref: '#/components/schemas/Account' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    delete:
      operationId: eraseAccount
      tags: [accounts]
      summary: Erase one's account and runs, which gives back no attempts and lifts no ban
      security: [accountSecret: []]
      responses:
        '204': { description: The account is erased. }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/players/{player}:
    parameters: [{ $ref: '#/components/parameters/player' }]
    delete:
      operationId: erasePlayer
      tags: [moderating]
      summary: Erase a player's runs, demos, tickets and events
      security: [adminKey: []]
      responses:
        '204': { description: The store no longer holds the name. }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/players/{player}/entries:
    parameters: [{ $ref: '#/components/parameters/player' }]
    get:
      operationId: listEntries
      tags: [boards]
      summary: List a player's entries on every board
      parameters: [{ $ref: '#/components/parameters/limit' }, { $ref: '#/components/parameters/cursor' }]
      responses:
        '200':
          description: A page of entries.
          content:
            application/json:
              schema:
                type: object
                required: [entries, next]
                properties:
                  entries: { type: array, items: { $ref: '#/components/schemas/Entry' } }
                  next: { $ref: '#/components/schemas/Next' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/players/{player}/ban:
    parameters: [{ $ref: '#/components/parameters/player' }]
    put:
      operationId: banPlayer
      tags: [moderating]
      summary: Hide a player on every board, and refuse their runs
      security: [moderatorKey: []]
      requestBody: { $ref: '#/components/requestBodies/Note' }
      responses:
        '204': { description: The player is banned. }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }
    delete:
      operationId: unbanPlayer
      tags: [moderating]
      summary: Lift a ban, and restore the player's entries
      security: [moderatorKey: []]
      requestBody: { $ref: '#/components/requestBodies/Note' }
      responses:
        '204': { description: The player is not banned. }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/bans:
    get:
      operationId: listBans
      tags: [moderating]
      summary: List the bans
      security: [moderatorKey: []]
      parameters:
        - { $ref: '#/components/parameters/limit' }
        - { $ref: '#/components/parameters/cursor' }
      responses:
        '200':
          description: A page of bans.
          content:
            application/json:
              schema:
                type: object
                required: [bans, next]
                properties:
                  bans: { type: array, items: { $ref: '#/components/schemas/Ban' } }
                  next: { $ref: '#/components/schemas/Next' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/audit:
    get:
      operationId: listActions
      tags: [moderating]
      summary: List what moderators and admins have done, oldest first
      security: [moderatorKey: []]
      parameters:
        - { $ref: '#/components/parameters/limit' }
        - { $ref: '#/components/parameters/cursor' }
        - { name: order, in: query, description: '`desc` lists the newest first.', schema: { type: string, enum: [asc, desc] } }
      responses:
        '200':
          description: A page of actions.
          content:
            application/json:
              schema:
                type: object
                required: [actions, next]
                properties:
                  actions: { type: array, items: { $ref: '#/components/schemas/Action' } }
                  next: { $ref: '#/components/schemas/Next' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /.well-known/jwks.json:
    get:
      operationId: getKeySet
      tags: [boards]
      summary: Get the public keys that check a run's token
      responses:
        '200':
          description: A JWK set, newest key first.
          content: { application/json: { schema: { $ref: '#/components/schemas/KeySet' } } }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /v1/reload:
    post:
      operationId: reloadGames
      tags: [operating]
      summary: Read this replica's games again, as SIGHUP does
      description: Refused with 409 if a file is at fault, or if open boards would lose their level or runner. The problem's `boards` names those.
      security: [adminKey: []]
      responses:
        '200':
          description: The new games are in use.
          content:
            application/json:
              schema:
                type: object
                required: [added, removed]
                properties:
                  added: { $ref: '#/components/schemas/CatalogItems' }
                  removed: { $ref: '#/components/schemas/CatalogItems' }
        4XX: { $ref: '#/components/responses/Problem' }
        5XX: { $ref: '#/components/responses/Problem' }

  /healthz:
    get:
      operationId: getHealth
      tags: [operating]
      summary: Whether the process answers
      responses:
        '200': { $ref: '#/components/responses/Healthy' }

  /readyz:
    get:
      operationId: getReadiness
      tags: [operating]
      summary: Whether the store and the runners work
      parameters:
        - { name: partial, in: query, description: Asks only whether any runner works., schema: { type: string } }
      responses:
        '200': { $ref: '#/components/responses/Healthy' }
        '503': { $ref: '#/components/responses/Problem' }

  /metrics:
    get:
      operationId: getMetrics
      tags: [operating]
      summary: Read the metrics
      responses:
        '200':
          description: The Prometheus text format.
          content: { text/plain: {} }

  /openapi.yaml:
    get:
      operationId: getDescription
      tags: [operating]
      summary: Read this description
      responses:
        '200':
          description: OpenAPI 3.1.
          content: { application/yaml: {} }
        '304': { description: The copy that `If-None-Match` names is current. }

  /:
    get:
      operationId: getPage
      tags: [operating]
      summary: Open the page for playing, watching and inspecting runs
      responses:
        '200':
          description: The page. Its scripts and styles are served beside it.
          content: { text/html: {} }
        '304': { description: The copy that `If-None-Match` names is current. }
        4XX: { $ref: '#/components/responses/Problem' }

components:
  securitySchemes:
    adminKey:
      type: http
      scheme: bearer
      description: '`RUNPROOF_ADMIN_KEY`, or a key from `runproof keys create --role admin`.'
    moderatorKey:
      type: http
      scheme: bearer
      description: From `runproof keys create --role moderator`, or an admin key. It also reads every run.
    backendKey:
      type: http
      scheme: bearer
      description: From `runproof keys create`. It stays on your servers.
    ticket:
      type: http
      scheme: bearer
      description: Submits one run, and then reads that run.
    accountSecret:
      type: http
      scheme: bearer
      description: From `POST /v1/accounts`. The game keeps it.

  parameters:
    board:
      { name: board, in: path, required: true, schema: { type: string, pattern: '^[A-Za-z0-9_.:-]{1,128}$' } }
    series:
      { name: series, in: path, required: true, schema: { type: string, pattern: '^[A-Za-z0-9_.-]{1,40}$' } }
    id: { name: id, in: path, required: true, schema: { $ref: '#/components/schemas/RunId' } }
    player: { name: player, in: path, required: true, schema: { $ref: '#/components/schemas/Player' } }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }
    cursor: { name: cursor, in: query, description: The `next` of the page before., schema: { type: string } }

  headers:
    Location: { description: The run's path., required: true, schema: { type: string } }

  requestBodies:
    Note:
      content: { application/json: { schema: { type: object, properties: { note: { $ref: '#/components/schemas/Note' } } } } }
    Demo:
      description: A demo, plain or compressed with zstd or gzip. The content type is ignored.
      required: true
      content: { application/octet-stream: {} }

  responses:
    Problem:
      description: A refusal, or from 500 up a failure of the service.
      content: { application/problem+json: { schema: { $ref: '#/components/schemas/Problem' } } }
    Healthy:
      description: It does.
      content:
        application/json:
          schema: { type: object, required: [status], properties: { status: { const: ok } } }

  schemas:
    Player: { type: string, minLength: 1, maxLength: 128, description: Any Unicode text but NUL. }
    RunId: { type: string }
    Warnings:
      type: array
      items: { type: string }
      description: What was ignored and might matter, such as an unknown query parameter. Any JSON answer may have it.
    Next: { type: [string, 'null'], description: 'The next page''s `cursor`, or null on the last.' }
    Moment: { type: string, format: date-time }
    Seed: { type: integer, minimum: 0, maximum: 4294967295 }
    Names: { type: array, minItems: 1, maxItems: 16, items: { type: string } }
    Outcome: { type: string, enum: [verified, diverged, rejected, error, pending] }

    ReasonCode:
      type: string
      enum: [malformed, too_large, unsupported_version, unsupported_feature, unknown_game,
        unknown_game_version, unknown_level, bad_start, bad_input, incomplete_checkpoints,
        claim_mismatch, wrong_board, board_closed, not_fresh, not_finished, unranked, bad_ticket,
        bad_timing, duplicate, banned, runner_crashed, runner_timeout, runner_protocol, unreadable, busy]

    CatalogItems:
      type: array
      description: Versions of games, and with `level` their levels. An edited level is removed and added.
      items:
        type: object
        required: [game, version]
        properties: { game: { type: string }, version: { type: string }, level: { type: string }, levelHash: { type: string } }

    Account:
      type: object
      required: [player, name, createdAt]
      properties:
        player: { $ref: '#/components/schemas/Player' }
        name: { type: string }
        createdAt: { $ref: '#/components/schemas/Moment' }

    Problem:
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        code:
          type: string
          description: |
            A verdict's reason code, or one about the request, such as `unauthorized`, `forbidden`,
            `not_found`, `method_not_allowed`, `conflict`, `gone`, `rate_limited` or `no_store`.
        id: { $ref: '#/components/schemas/RunId' }
        verdict: { type: string, enum: [rejected, error] }
        boards: { type: array, items: { type: string }, description: Those that a refused reload would have stranded. }
        reason: { $ref: '#/components/schemas/Reason' }
        warnings: { $ref: '#/components/schemas/Warnings' }

    Reason:
      type: object
      required: [code, message]
      properties: { code: { $ref: '#/components/schemas/ReasonCode' }, message: { type: string } }

    Verdict:
      type: object
      description: What is not known of a demo is left out.
      required: [verdict]
      properties:
        verdict: { $ref: '#/components/schemas/Outcome' }
        reason: { $ref: '#/components/schemas/Reason' }
        game: { type: string }
        gameVersion: { type: string }
        asVersion: { type: string, description: The version that `reverify` played it under. }
        level: { type: string }
        levelHash: { type: string }
        platform: { type: string }
        buildStamp: { type: string }
        demoHash: { type: string, pattern: '^[0-9a-f]{64}$', description: BLAKE2b-256 of the uncompressed demo. }
        steps: { type: integer }
        checkedThrough: { type: integer }
        fresh: { type: boolean, description: Whether the run began at a new game. }
        sealed: { type: boolean, description: 'Its digests are a runner''s, from `runproof seal`.' }
        warnings: { $ref: '#/components/schemas/Warnings' }
        inputChangesPerSecond: { type: number }
        result:
          type: object
          description: The replay's, with the game's channels as further members, all frozen at `endStep`.
          required: [state]
          properties:
            state: { type: string, examples: [playing, dead, complete] }
            endStep: { type: [integer, 'null'] }
        divergence:
          type: object
          required: [step, lastGoodStep, exact]
          properties:
            step: { type: integer }
            lastGoodStep: { type: integer }
            exact: { type: boolean }
            checkpoint: { type: [integer, 'null'] }
            claimed: { type: string }
            computed: { type: string }
            sections: { type: array, items: { type: string } }
            fields:
              type: array
              description: The first 64 in which the client's snapshot differs, once it has sent one.
              items:
                type: object
                required: [path]
                properties:
                  path: { type: string }
                  replay: { description: Left out if only the client has the field. }
                  client: { description: Left out if only the replay has the field. }
                  ulps: { type: number, description: How many last bits two floats are apart. }
                  precision: { type: integer, enum: [32, 64] }
            fieldCount: { type: integer }
            source: { type: string, enum: [live, replayed] }

    Edit:
      type: object
      required: [step, path, replay, client, holdsThrough]
      properties:
        step: { type: integer }
        path: { type: string }
        replay: { description: The field's value in the replay. }
        client: { description: Its value on the client. }
        holdsThrough: { type: integer, description: The last step whose digest then agrees. }
        repeats: { type: integer, description: After how many later steps it was made again. }
        draws: { type: integer, description: How far the client's generator was ahead. }
        proven: { type: boolean, description: False if only 16 bits of digest speak for it. }

    Run:
      allOf: [{ $ref: '#/components/schemas/Verdict' }]
      type: object
      required: [id, board, player, receivedAt]
      properties:
        id: { $ref: '#/components/schemas/RunId' }
        board: { type: string }
        player: { $ref: '#/components/schemas/Player' }
        receivedAt: { $ref: '#/components/schemas/Moment' }
        value: { type: number, description: What the board ranks this run by. }
        rank: { type: integer, minimum: 1, description: 'The player''s, by their best run.' }
        best: { type: boolean, description: Whether this run is the player's entry. }
        name: { type: string, description: The display name of the player's account. }
        standing: { $ref: '#/components/schemas/Standing' }
        heldFor: { type: array, items: { type: string, enum: [top, similar, hidden_match, moderator] } }
        similarTo:
          type: object
          required: [run, share]
          properties: { run: { $ref: '#/components/schemas/RunId' }, share: { type: number } }
        note: { $ref: '#/components/schemas/Note', description: Shown only for a key. }
        banned: { const: true, description: Shown only for a key. }
        excusedSeconds: { type: number, description: How much of its delay fell on outages of the service. }
        series: { type: string }
        boards:
          type: array
          description: Of a ranked run of a series, longest period first. `board`, `rank` and `best` are those of the first.
          items:
            type: object
            required: [board]
            properties: { board: { type: string }, rank: { type: integer, minimum: 1 }, best: { type: boolean } }
        token:
          type: string
          description: A JWT signed with Ed25519. Its claims are `sub`, `board`, `run`, `value`, `demoHash`, `iat` and `exp`.

    SettingChanges: { type: object, description: Any of the settings. }

    SharedSettings:
      type: object
      required: [game, rankBy, order]
      properties:
        game: { type: string }
        rankBy: { type: string, description: '`endStep` or a channel.' }
        order: { type: string, enum: [asc, desc] }
        gameVersions: { $ref: '#/components/schemas/Names', description: The latest at creation unless given. }
        endStates: { $ref: '#/components/schemas/Names', default: [complete] }
        opensAt: { oneOf: [{ $ref: '#/components/schemas/Moment' }, { type: number, description: Seconds since 1970. }] }
        closesAt: { oneOf: [{ $ref: '#/components/schemas/Moment' }, { type: number, description: Seconds since 1970. }] }
        attempts: { type: integer, minimum: 1 }
        tickets: { type: string, enum: [optional, required], default: optional }
        clockSlack: { type: number, minimum: 0, default: 30, description: Seconds. }
        guests: { type: boolean, default: false }
        allowDuplicates: { type: boolean, default: false }
        demos: { type: string, enum: [private, afterClose, public], default: private }
        review:
          type: object
          description: Holds the runs that would enter the `top` so many, or that have `similarTo`.
          properties: { top: { type: integer, minimum: 0 }, similar: { type: boolean } }
        publicTop: { type: integer, minimum: 0, description: The demos of so many of the best entries are public. }
        accounts: { type: boolean, default: false, description: An account's secret gets a ticket. }

    Comparison:
      type: object
      required: [share, distinctive, partsAt, shared]
      properties:
        share: { type: number, description: 'Of this run''s input changes, with their timing, the part that the other has too.' }
        distinctive: { type: boolean, description: False if there is too little input to tell a copy from chance. }
        partsAt: { type: [integer, 'null'], description: The first step with another input. }
        shared:
          type: array
          maxItems: 1000
          items:
            type: object
            required: [steps, otherSteps]
            properties:
              steps: { type: array, items: { type: integer }, description: The first and the last. }
              otherSteps: { type: array, items: { type: integer } }

    BoardSettings:
      allOf: [{ $ref: '#/components/schemas/SharedSettings' }]
      type: object
      description: It needs `levelHash` or `level`. Given both, it goes by the hash.
      properties:
        level: { type: string }
        levelHash: { type: string }
        seed: { $ref: '#/components/schemas/Seed', description: Shown only for a key until the board opens. }

    SeriesSettings:
      allOf: [{ $ref: '#/components/schemas/SharedSettings' }]
      type: object
      required: [levels]
      properties:
        levels: { oneOf: [{ const: '*' }, { type: array, minItems: 1, items: { type: string } }] }
        periods: { type: array, minItems: 1, items: { $ref: '#/components/schemas/Period' }, default: [all] }
        seed: { oneOf: [{ $ref: '#/components/schemas/Seed' }, { const: period, description: One for each board. }] }

    Period: { type: string, enum: [all, month, week, day] }

    Series:
      allOf: [{ $ref: '#/components/schemas/SeriesSettings' }]
      type: object
      required: [series]
      properties:
        series: { type: string }
        editions: { type: array, items: { $ref: '#/components/schemas/Edition' } }

    EditionRequest:
      type: object
      description: It needs `levelHash` or `level`.
      properties: { level: { type: string }, levelHash: { type: string } }

    Edition:
      type: object
      required: [level, levelHash, edition]
      properties:
        level: { type: string }
        levelHash: { type: string }
        edition: { type: integer, minimum: 1 }
        oldBoards: { type: array, items: { type: string }, description: The new names of the boards that were set aside. }

    TicketRequest:
      type: object
      properties:
        player: { $ref: '#/components/schemas/Player', description: Needed unless an account asks. }
        level: { type: string, description: Needed by a series. }
        gameVersion: { type: string }

    Board:
      allOf: [{ $ref: '#/components/schemas/BoardSettings' }]
      type: object
      required: [board, size, levelHash]
      properties:
        board: { type: string }
        levelHash: { type: string }
        series: { type: string }
        period: { $ref: '#/components/schemas/Period' }
        level: { type: string, description: The catalog's name for the level. }
        size: { type: integer, description: The number of entries. }

    Entry:
      type: object
      required: [rank, player, value, run]
      properties:
        rank: { type: integer, minimum: 1 }
        player: { $ref: '#/components/schemas/Player' }
        name: { type: string, description: An account's display name. }
        value: { type: number }
        run: { $ref: '#/components/schemas/RunId' }
        receivedAt: { $ref: '#/components/schemas/Moment' }
        board: { type: string, description: In a player's entries. }

    Ticket:
      type: object
      required: [ticket, seed, expiresAt, board, player]
      properties:
        ticket: { type: string }
        seed: { $ref: '#/components/schemas/Seed' }
        expiresAt: { $ref: '#/components/schemas/Moment' }
        level: { type: string }
        levelHash: { type: string }
        clockSlack: { type: number }
        series: { type: string }
        boards: { type: array, items: { type: string }, description: Of a series. Those that the run will count on. }
        board: { type: string }
        player: { $ref: '#/components/schemas/Player' }

    Event:
      type: object
      description: A `verdict` event also has the members of its verdict. A later one for the same run and board replaces it.
      required: [id, type, at, run, board]
      properties:
        id: { type: integer }
        type: { type: string, enum: [verdict, removal] }
        at: { $ref: '#/components/schemas/Moment' }
        run: { $ref: '#/components/schemas/RunId' }
        board: { type: string }
        player: { $ref: '#/components/schemas/Player', description: Absent when the player was erased. }
        verdict: { $ref: '#/components/schemas/Outcome' }
        value: { type: number }
        rank: { type: integer }
        best: { type: boolean, description: Whether the run is its player's entry. }
        record: { type: boolean, description: Whether the run has just become the board's best. }
        standing: { $ref: '#/components/schemas/Standing', description: Of a removal that can be undone. }
        formerHolder: { $ref: '#/components/schemas/Player', description: Who held the record until then. }
        series: { type: string, description: A run of a series has an event for each of its boards. }

    Standing: { type: string, enum: [ranked, held, hidden] }
    Note: { type: string, description: At most 2000 bytes. }

    Ban:
      type: object
      required: [player]
      properties:
        player: { type: [string, 'null'], description: Null if the store no longer has the name. }
        name: { type: string }
        bannedAt: { $ref: '#/components/schemas/Moment' }
        by: { type: string }
        note: { $ref: '#/components/schemas/Note' }

    Action:
      type: object
      required: [id, at, by, action]
      properties:
        id: { type: integer }
        at: { $ref: '#/components/schemas/Moment' }
        by: { type: string, description: 'The key''s name, else its id, or `admin-key`.' }
        action: { type: string, examples: [approve, hold, hide, ban, unban, remove, erase, remove_board, remove_series] }
        run: { $ref: '#/components/schemas/RunId' }
        board: { type: string }
        player: { $ref: '#/components/schemas/Player', description: Absent when the player was erased. }
        note: { $ref: '#/components/schemas/Note' }

    Games:
      type: object
      required: [games]
      properties:
        games:
          type: array
          items:
            type: object
            required: [name, latest, stepsPerSecond, versions, levels]
            properties:
              name: { type: string }
              latest: { type: string }
              stepsPerSecond: { type: number }
              versions: { type: array, items: { type: string } }
              levels:
                type: array
                items:
                  type: object
                  required: [name, levelHash, versions]
                  properties:
                    name: { type: string }
                    levelHash: { type: string }
                    versions: { type: array, items: { type: string } }

    KeySet:
      type: object
      required: [keys]
      properties:
        keys:
          type: array
          items:
            type: object
            required: [kty, crv, kid, x]
            properties:
              kty: { const: OKP }
              crv: { const: Ed25519 }
              alg: { const: EdDSA }
              use: { const: sig }
              kid: { type: string }
              x: { type: string }
