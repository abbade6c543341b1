openapi: 3.1.0
info:
  title: Brixel
  version: '1'
  description: 'Send `Authorization: Bearer TOKEN`. Every error is JSON with a `code`
    and a `detail`.'
paths:
  /api/v1/bin/:
    get:
      operationId: bin_list
      description: What was deleted in the datasets that you edit or own, newest first.
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - bin
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBinEntryList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/bin/{id}/:
    get:
      operationId: bin_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - bin
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BinEntry'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: bin_destroy
      description: For good. Refused while a model needs it.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - bin
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/bin/{id}/restore/:
    post:
      operationId: bin_restore_create
      description: The notes say what came back under another name.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - bin
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Notes'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/bin/empty/:
    post:
      operationId: bin_empty_create
      description: Empties the bin of the datasets that you own. The notes say what
        had to stay.
      tags:
      - bin
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Notes'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
      parameters:
      - $ref: '#/components/parameters/Idempotency-Key'
  /api/v1/comparisons/:
    get:
      operationId: comparisons_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: query
        name: dataset
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - comparisons
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedComparisonList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: comparisons_create
      description: Trains every candidate on the same fruit and folds, and ranks them
        on validation.
      tags:
      - comparisons
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewComparisonRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewComparisonRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeComparison'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeComparison'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
      parameters:
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
  /api/v1/comparisons/{id}/:
    get:
      operationId: comparisons_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - comparisons
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeComparison'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/comparisons/{id}/report/{file_name}:
    get:
      operationId: comparisons_report_retrieve
      description: A plot as SVG, or a table as XLSX or CSV.
      parameters:
      - in: path
        name: file_name
        schema:
          type: string
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - comparisons
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/corrections/{id}/:
    get:
      operationId: corrections_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - corrections
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Amendment'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/:
    get:
      operationId: datasets_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDatasetList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_create
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDatasetRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewDatasetRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
      parameters:
      - $ref: '#/components/parameters/Idempotency-Key'
  /api/v1/datasets/{name}/:
    get:
      operationId: datasets_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: datasets_partial_update
      description: Scan settings that are not named stay, and null restores a default.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedDatasetChangeRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PatchedDatasetChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: datasets_destroy
      description: Moves it to the bin, with its models. Its name is free again.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/archive/:
    get:
      operationId: datasets_archive_retrieve
      description: 'The whole dataset: original files, masks, and tables of samples,
        labels, spectra and history.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/attributes/:
    get:
      operationId: datasets_attributes_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedAttributeList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_attributes_create
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewAttributeRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewAttributeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Attribute'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/attributes/{id}/:
    get:
      operationId: datasets_attributes_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Attribute'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: datasets_attributes_partial_update
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedAttributeChangeRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PatchedAttributeChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Attribute'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/batches/:
    post:
      operationId: datasets_batches_create
      description: Every scan in a zip, or among the files. One that is refused stops
        no other.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewBatchRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewBatchRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/captures/:
    post:
      operationId: datasets_captures_create
      description: Sorts file names into captures, each for one `POST scans/`. It
        stores nothing.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FileNamesRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileNamesRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CapturePlan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/imports/:
    get:
      operationId: datasets_imports_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedImportList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/imports/{id}/:
    get:
      operationId: datasets_imports_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/imports/{id}/undo/:
    post:
      operationId: datasets_imports_undo_create
      description: Brings back the values that the import replaced, and removes what
        it added. Later edits stay.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/labels/:
    get:
      operationId: datasets_labels_list
      description: The current labels. Any attribute filters them by their samples,
        as for `samples/`.
      parameters:
      - in: query
        name: attribute
        schema:
          type: string
      - in: query
        name: excluded
        schema:
          type: string
        description: 'true or false: whether the sample is kept out of training.'
      - in: query
        name: flagged
        schema:
          type: string
        description: 'true or false: whether its readings disagree or lie far from
          the rest.'
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - xlsx
        description: Exports all rows, not one page.
      - in: query
        name: judge
        schema:
          type: string
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: observed
        schema:
          type: string
        description: 'true or false: whether it has a scan or a spectrum.'
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: sample
        schema:
          type: string
        description: A sample's code.
      - in: query
        name: search
        schema:
          type: string
        description: Part of a sample's code.
      - in: query
        name: timepoint
        schema:
          type: string
      - in: query
        name: view
        schema:
          type: string
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedLabelList'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_labels_create
      description: Imports a table, or saves one label or a list of them. Each replaces
        the readings it names.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewImportRequest'
          application/json:
            schema:
              $ref: '#/components/schemas/NewLabelRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LabelOutcome'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/labels/template/:
    get:
      operationId: datasets_labels_template_retrieve
      description: A sheet to fill in, with the samples' codes and a column for each
        attribute. XLSX by default.
      parameters:
      - in: query
        name: excluded
        schema:
          type: string
        description: 'true or false: whether the sample is kept out of training.'
      - in: query
        name: flagged
        schema:
          type: string
        description: 'true or false: whether its readings disagree or lie far from
          the rest.'
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - xlsx
        description: Exports all rows, not one page.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: observed
        schema:
          type: string
        description: 'true or false: whether it has a scan or a spectrum.'
      - in: query
        name: sample
        schema:
          type: string
        description: A sample's code.
      - in: query
        name: search
        schema:
          type: string
        description: Part of a sample's code.
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/lookalikes/:
    get:
      operationId: datasets_lookalikes_retrieve
      description: Training is refused until there are none.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lookalikes'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_lookalikes_create
      description: Makes each group one sample, or confirms that its codes are different
        fruit.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DecisionRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/DecisionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lookalikes'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/members/:
    get:
      operationId: datasets_members_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMemberList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_members_create
      description: Adds a member, or changes a member's role.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewMemberRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewMemberRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/members/{username}/:
    delete:
      operationId: datasets_members_destroy
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: username
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/models/:
    post:
      operationId: datasets_models_create
      description: Adds another server's model as its name's next version. Waits 60
        s unless told otherwise.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UploadedModelRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UploadedModelRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/observations/:
    get:
      operationId: datasets_observations_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: query
        name: code_guessed
        schema:
          type: boolean
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - xlsx
        description: Exports all rows, not one page.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: named
        schema:
          type: boolean
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: sample
        schema:
          type: string
      - in: query
        name: scan
        schema:
          type: integer
      - in: query
        name: timepoint
        schema:
          type: string
      - in: query
        name: view
        schema:
          type: string
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedObservationList'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/observations/{id}/:
    get:
      operationId: datasets_observations_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Observation'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: datasets_observations_partial_update
      description: Says which sample this fruit is.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedObservationChangeRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PatchedObservationChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Observation'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: datasets_observations_destroy
      description: Discards what is no fruit. The scan is then numbered and checked
        again.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/observations/{id}/crop/:
    get:
      operationId: datasets_observations_crop_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/observations/{id}/exclusion/:
    put:
      operationId: datasets_observations_exclusion_update
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExclusionRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ExclusionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Exclusion'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/observations/{id}/mask/:
    get:
      operationId: datasets_observations_mask_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            image/png:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/references/:
    get:
      operationId: datasets_references_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReferencesList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_references_create
      description: Give the `id` as `references` with each scan that they serve.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReferenceFilesRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ReferenceFilesRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/References'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/regions/:
    get:
      operationId: datasets_regions_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: query
        name: attribute
        schema:
          type: string
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: scan
        schema:
          type: integer
      - in: query
        name: value
        schema:
          type: string
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRegionList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_regions_create
      description: Many masks, or a zip of them. Each goes to the scan that it is
        named after.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegionFilesRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/RegionFilesRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Outcomes'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/samples/:
    get:
      operationId: datasets_samples_list
      description: 'Any attribute filters: `variety=Gala`, `brix__gte=12` (or gt,
        lte, lt), `brix__missing=true`.'
      parameters:
      - in: query
        name: excluded
        schema:
          type: string
        description: 'true or false: whether the sample is kept out of training.'
      - in: query
        name: flagged
        schema:
          type: string
        description: 'true or false: whether its readings disagree or lie far from
          the rest.'
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - xlsx
        description: Exports all rows, not one page.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: observed
        schema:
          type: string
        description: 'true or false: whether it has a scan or a spectrum.'
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: sample
        schema:
          type: string
        description: A sample's code.
      - in: query
        name: search
        schema:
          type: string
        description: Part of a sample's code.
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSampleList'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/samples/{id}/:
    get:
      operationId: datasets_samples_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: datasets_samples_partial_update
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSampleChangeRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PatchedSampleChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: datasets_samples_destroy
      description: Moves it to the bin, with its labels, its spectra and the scans
        that show nothing else.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/samples/{id}/history/:
    get:
      operationId: datasets_samples_history_list
      description: Every change to the sample's labels and exclusions, newest first.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedChangeList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/samples/{id}/merge/:
    post:
      operationId: datasets_samples_merge_create
      description: Says that this sample is another one, which takes over its scans,
        spectra, labels and history.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MergeIntoRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/MergeIntoRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/:
    get:
      operationId: datasets_scans_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: query
        name: failed_checks
        schema:
          type: boolean
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - xlsx
        description: Exports all rows, not one page.
      - in: query
        name: modality
        schema:
          type: string
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: sample
        schema:
          type: string
      - in: query
        name: status
        schema:
          type: string
          x-spec-enum-id: 8637dace037b8ab1
          enum:
          - cancelled
          - done
          - failed
          - queued
          - running
        description: |-
          * `queued` - Queued
          * `running` - Running
          * `done` - Done
          * `failed` - Failed
          * `cancelled` - Cancelled
      - in: query
        name: timepoint
        schema:
          type: string
      - in: query
        name: view
        schema:
          type: string
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedScanList'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_scans_create
      description: One capture. The same pixels again give the same scan, with 200.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewScanRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewScanRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/:
    get:
      operationId: datasets_scans_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: datasets_scans_partial_update
      description: Attaches references, or corrects the codes, modality, view, timepoint
        or attributes.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedScanChangeRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PatchedScanChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: datasets_scans_destroy
      description: Moves it to the bin. Models that were made from it do not change.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/download/:
    get:
      operationId: datasets_scans_download_retrieve
      description: The files as they were uploaded, with the references.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/observations/:
    post:
      operationId: datasets_scans_observations_create
      description: Adds a fruit that was missed, or redraws one.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OutlineRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/OutlineRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/overlay/:
    get:
      operationId: datasets_scans_overlay_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            image/*:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/preview/:
    get:
      operationId: datasets_scans_preview_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            image/*:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/regions/:
    get:
      operationId: datasets_scans_regions_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: query
        name: attribute
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: scan
        schema:
          type: integer
      - in: query
        name: value
        schema:
          type: string
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRegionList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_scans_regions_create
      description: A mask or ENVI region export, or polygons. They cover what the
        attribute had in their place.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRegionsRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewRegionsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Edit'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: datasets_scans_regions_destroy
      description: Retires all of the scan's regions, or those of `?attribute=` and
        `?value=`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/regions/{region}/:
    get:
      operationId: datasets_scans_regions_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: region
        schema:
          type: integer
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Region'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: datasets_scans_region_destroy
      description: Retires it. Models keep what they were trained on.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: region
        schema:
          type: integer
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/regions/{region}/mask/:
    get:
      operationId: datasets_scans_regions_mask_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: region
        schema:
          type: integer
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            image/png:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/regions/undo/:
    post:
      operationId: datasets_scans_regions_undo_create
      description: Takes back the last change to the scan's regions.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UndoRequestRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UndoRequestRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/scans/{id}/segment/:
    post:
      operationId: datasets_scans_segment_create
      description: Reads the scan again with the dataset's present settings. Names
        follow their fruit.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/spectra/:
    get:
      operationId: datasets_spectra_list
      description: The mean spectrum of each named observation. Any attribute filters
        them, as for `samples/`.
      parameters:
      - in: query
        name: band_set
        schema:
          type: string
      - in: query
        name: excluded
        schema:
          type: string
        description: 'true or false: whether the sample is kept out of training.'
      - in: query
        name: flagged
        schema:
          type: string
        description: 'true or false: whether its readings disagree or lie far from
          the rest.'
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - xlsx
        description: Exports all rows, not one page.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: observed
        schema:
          type: string
        description: 'true or false: whether it has a scan or a spectrum.'
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: sample
        schema:
          type: string
        description: A sample's code.
      - in: query
        name: scan
        schema:
          type: string
      - in: query
        name: search
        schema:
          type: string
        description: Part of a sample's code.
      - in: query
        name: source
        schema:
          type: string
      - in: query
        name: timepoint
        schema:
          type: string
      - in: query
        name: view
        schema:
          type: string
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSpectrumList'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_spectra_create
      description: Imports a table with a column for each wavelength. Its other columns
        become labels.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewImportRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewImportRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/splits/:
    get:
      operationId: datasets_splits_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSplitList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: datasets_splits_create
      description: Samples get their sides when a model first uses them, and never
        move.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - datasets
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSplitRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewSplitRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Split'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/splits/{split}/:
    get:
      operationId: datasets_splits_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: split
        schema:
          type: string
        required: true
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sides'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/datasets/{name}/views/:
    get:
      operationId: datasets_views_list
      description: Each sample's scans by timepoint, modality and view, with those
        that others have and it lacks.
      parameters:
      - in: query
        name: incomplete
        schema:
          type: boolean
          default: false
        description: Only samples that lack a view.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: page
        schema:
          type: string
          minLength: 1
      - in: query
        name: page_size
        schema:
          type: string
          minLength: 1
      - in: query
        name: search
        schema:
          type: string
          default: ''
        description: Part of a sample's code.
      tags:
      - datasets
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedGridSampleList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/evaluations/{id}/:
    get:
      operationId: evaluations_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - evaluations
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/evaluations/{id}/report/:
    get:
      operationId: evaluations_report_retrieve
      description: Every figure, the worst-predicted samples, and the addresses of
        the plots and tables.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - evaluations
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Report'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/evaluations/{id}/report/{file_name}:
    get:
      operationId: evaluations_report_file
      description: A plot as SVG, a picture as PNG, or a table as XLSX or CSV.
      parameters:
      - in: path
        name: file_name
        schema:
          type: string
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - evaluations
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/jobs/{id}/:
    get:
      operationId: jobs_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - jobs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/jobs/{id}/cancel/:
    post:
      operationId: jobs_cancel_create
      description: A queued job ends at once, and a running one at its next step.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - jobs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/methods/:
    get:
      operationId: methods_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - methods
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMethodList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/:
    get:
      operationId: models_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: query
        name: dataset
        schema:
          type: string
      - in: query
        name: method
        schema:
          type: string
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: status
        schema:
          type: string
          x-spec-enum-id: 8637dace037b8ab1
          enum:
          - cancelled
          - done
          - failed
          - queued
          - running
        description: |-
          * `queued` - Queued
          * `running` - Running
          * `done` - Done
          * `failed` - Failed
          * `cancelled` - Cancelled
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedModelList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: models_create
      description: Trains the name's next version. The first to finish is live; later
        ones wait to be promoted.
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewModelRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewModelRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
      parameters:
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
  /api/v1/models/{ref}/:
    get:
      operationId: models_retrieve
      description: '`ref` is `name@3`, or `name` for the live version.'
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: models_destroy
      description: Moves `name@3`, or every version of `name`, to the bin. The live
        one goes only with the rest.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/captures/:
    post:
      operationId: models_captures_create
      description: Sorts file names into captures, each for one `POST predictions/`.
        It stores nothing.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FileNamesRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileNamesRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CapturePlan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/corrections/:
    post:
      operationId: models_corrections_create
      description: Makes the name's next version by slope and bias correction. It
        is not live until promoted.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCorrectionRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewCorrectionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/curves/:
    get:
      operationId: models_curves_retrieve
      description: The fit that is under way. Empty before and after; a finished model's
        curves are in its report.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LiveCurves'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/download/:
    get:
      operationId: models_download_retrieve
      description: The bundle, for `brixel predict` and `mlmodels.load`.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/evaluations/:
    get:
      operationId: models_evaluations_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedEvaluationList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: models_evaluations_create
      description: The figures are `metrics.test`. Fruit that the model learned from
        are left out.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewEvaluationRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewEvaluationRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/predictions/:
    get:
      operationId: models_predictions_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: ref
        schema:
          type: string
        required: true
      - in: query
        name: search
        schema:
          type: string
        description: Part of the input's name, or the start of a code or class.
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPredictionList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: models_predictions_create
      description: A capture, one fruit's views, a spectra table or a stored scan.
        Waits 60 s by default.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPredictionRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewPredictionRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/promote/:
    post:
      operationId: models_promote_create
      description: Makes this the version that its name serves.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WholeModel'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/report/:
    get:
      operationId: models_report_retrieve
      description: Every figure, the worst-predicted samples, and the addresses of
        the plots and tables.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Report'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/report/{file_name}:
    get:
      operationId: models_report_file
      description: A plot as SVG, a picture as PNG, or a table as XLSX or CSV.
      parameters:
      - in: path
        name: file_name
        schema:
          type: string
        required: true
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{ref}/runs/:
    get:
      operationId: models_runs_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: ref
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRunList'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: models_runs_create
      description: Answers for every fruit of a dataset, labelled or not, with no
        heat maps.
      parameters:
      - in: path
        name: ref
        schema:
          type: string
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRunRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewRunRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/predictions/{id}/:
    get:
      operationId: predictions_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - predictions
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/predictions/{id}/corrections/:
    post:
      operationId: predictions_corrections_create
      description: Says what one fruit really was. The fruit and that label are added
        to a dataset.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - $ref: '#/components/parameters/Idempotency-Key'
      - $ref: '#/components/parameters/Prefer'
      tags:
      - predictions
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewAmendmentRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewAmendmentRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Amendment'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Amendment'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/predictions/{id}/files/{file_name}:
    get:
      operationId: predictions_files_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: file_name
        schema:
          type: string
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - predictions
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/runs/{id}/:
    get:
      operationId: runs_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/runs/{id}/results/:
    get:
      operationId: runs_results_list
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - xlsx
        description: Exports all rows, not one page.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRunAnswerList'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/scans/{id}/:
    get:
      operationId: scans_retrieve
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - scans
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: scans_partial_update
      description: Attaches references, or corrects the codes, modality, view, timepoint
        or attributes.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - $ref: '#/components/parameters/Prefer'
      tags:
      - scans
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedScanChangeRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PatchedScanChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scan'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: scans_destroy
      description: Moves it to the bin. Models that were made from it do not change.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - scans
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/scans/{id}/download/:
    get:
      operationId: scans_download_retrieve
      description: The files as they were uploaded, with the references.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - scans
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
  /api/v1/uploads/:
    post:
      operationId: uploads_create
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      tags:
      - uploads
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewUploadRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewUploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
      parameters:
      - $ref: '#/components/parameters/Idempotency-Key'
  /api/v1/uploads/{id}/:
    get:
      operationId: uploads_retrieve
      description: 'HEAD gives the same `Upload-Offset` header: continue from there.'
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - uploads
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: uploads_partial_update
      description: The body is the next bytes of the file. Whatever arrives is kept.
      parameters:
      - in: header
        name: Upload-Offset
        schema:
          type: integer
        required: true
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - uploads
      requestBody:
        content:
          application/offset+octet-stream:
            schema:
              type: string
              format: binary
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
          description: ''
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/DiskFull'
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: uploads_destroy
      description: '`serializer_class` renders the answer. A view parses, calls one
        service and renders.'
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - uploads
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/BadInput'
        '401':
          $ref: '#/components/responses/NotSignedIn'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '503':
          $ref: '#/components/responses/Unavailable'
        default:
          $ref: '#/components/responses/Error'
components:
  schemas:
    Amendment:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        prediction:
          type: integer
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        value: {}
        dataset:
          type: string
        sample:
          type:
          - string
          - 'null'
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - dataset
      - error
      - job
      - position
      - prediction
      - sample
      - status
      - url
      - value
    Answer:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        model:
          type: string
        input:
          type: string
        scan:
          type:
          - integer
          - 'null'
        created_at:
          type: string
          format: date-time
          readOnly: true
        overlay:
          type:
          - string
          - 'null'
          format: uri
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Check'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Result'
      required:
      - created_at
      - error
      - id
      - input
      - job
      - model
      - status
      - url
    Attribute:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 200
        kind:
          enum:
          - class
          - number
          type: string
          description: |-
            * `class` - class
            * `number` - number
          x-spec-enum-id: ea89e3b9aaf6cb53
        unit:
          type: string
          maxLength: 32
        factor:
          type: number
          format: double
      required:
      - id
      - kind
      - name
      - url
    Batch:
      type: object
      properties:
        stored:
          type: integer
        refused:
          type: integer
        results:
          type: array
          items:
            $ref: '#/components/schemas/BatchOutcome'
      required:
      - refused
      - results
      - stored
    BatchOutcome:
      type: object
      properties:
        name:
          type: string
        scan:
          type:
          - string
          - 'null'
          description: Its URL. A worker reads it next.
        is_new:
          type: boolean
        refusal:
          type: string
      required:
      - is_new
      - name
      - refusal
      - scan
    BinEntry:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        id:
          type: integer
          readOnly: true
        kind:
          enum:
          - dataset
          - scan
          - sample
          - model
          type: string
          description: |-
            * `dataset` - dataset
            * `scan` - scan
            * `sample` - sample
            * `model` - model
          x-spec-enum-id: db564f202ec80bab
        name:
          type: string
        dataset:
          type: string
        deleted_by:
          type: string
        deleted_at:
          type: string
          format: date-time
      required:
      - dataset
      - deleted_at
      - deleted_by
      - id
      - kind
      - name
      - url
    Box:
      type: object
      properties:
        top:
          type: integer
        left:
          type: integer
        height:
          type: integer
        width:
          type: integer
      required:
      - height
      - left
      - top
      - width
    Candidate:
      type: object
      properties:
        rank:
          type:
          - integer
          - 'null'
        label:
          type: string
        method:
          type: string
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        score:
          type:
          - number
          - 'null'
          format: double
          description: On validation.
        behind:
          type:
          - number
          - 'null'
          format: double
          description: How much worse than the best, on the same fruit.
        behind_interval:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
          description: 95%.
        clearly_behind:
          type:
          - boolean
          - 'null'
        fit_seconds:
          type:
          - number
          - 'null'
          format: double
        predict_seconds:
          type:
          - number
          - 'null'
          format: double
        size_bytes:
          type:
          - integer
          - 'null'
        backbone:
          type:
          - string
          - 'null'
          description: For cnn_lstm.
        fusion:
          type:
          - string
          - 'null'
        parameters:
          type:
          - integer
          - 'null'
        flops:
          type:
          - integer
          - 'null'
          description: For one fruit.
        model:
          $ref: '#/components/schemas/Model'
      required:
      - backbone
      - behind
      - behind_interval
      - clearly_behind
      - fit_seconds
      - flops
      - fusion
      - label
      - method
      - model
      - parameters
      - predict_seconds
      - rank
      - score
      - size_bytes
      - status
    CapturePlan:
      type: object
      properties:
        captures:
          type: array
          items:
            $ref: '#/components/schemas/PlannedCapture'
      required:
      - captures
    Change:
      type: object
      properties:
        what:
          type: string
          description: An attribute's name, or what else was changed.
        view:
          type: string
        timepoint:
          type: string
        judge:
          type: string
        old:
          type: array
          items: {}
        new:
          type: array
          items: {}
        by:
          type: string
        at:
          type: string
          format: date-time
        table_import:
          type:
          - integer
          - 'null'
        undone:
          type: boolean
      required:
      - at
      - by
      - judge
      - new
      - old
      - table_import
      - timepoint
      - undone
      - view
      - what
    Check:
      type: object
      properties:
        code:
          type: string
        detail:
          type: string
      required:
      - code
      - detail
    ClassFigures:
      properties:
        pixels:
          title: Pixels
          type: integer
        recall:
          title: Recall
          type: number
        precision:
          anyOf:
          - type: number
          - type: 'null'
          title: Precision
        iou:
          title: Iou
          type: number
      required:
      - pixels
      - recall
      - precision
      - iou
      title: ClassFigures
      type: object
    Comparison:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        dataset:
          type: string
        target:
          type: string
        split:
          type: string
        figure:
          type:
          - string
          - 'null'
          description: accuracy or rmse.
        samples:
          type:
          - integer
          - 'null'
          description: Validation fruit.
        clear_winner:
          type:
          - boolean
          - 'null'
        verdict:
          type:
          - string
          - 'null'
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - clear_winner
      - created_at
      - dataset
      - error
      - figure
      - id
      - job
      - samples
      - split
      - status
      - target
      - url
      - verdict
    Dataset:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        name:
          type: string
          pattern: ^\w[\w.-]*$
          maxLength: 64
        description:
          type: string
          maxLength: 2000
        scan_settings:
          type: object
          additionalProperties: {}
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - name
      - scan_settings
      - url
    DecisionRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        action:
          enum:
          - group
          - distinct
          type: string
          description: |-
            * `group` - group
            * `distinct` - distinct
          x-spec-enum-id: 9304db0fbb0a0dea
      required:
      - action
    Deletion:
      description: The score is the answer's probability, or the number.
      properties:
        scores:
          description: The mean score, with each share of `removed` taken away.
          items:
            type: number
          title: Scores
          type: array
        area:
          description: The mean height of that curve. Lower is better.
          title: Area
          type: number
      required:
      - scores
      - area
      title: Deletion
      type: object
    Edit:
      type: object
      properties:
        edit:
          type: integer
          description: The id of this change, for an undo.
        regions:
          type: array
          items:
            $ref: '#/components/schemas/Region'
          description: All that the scan now has.
        notes:
          type: array
          items:
            type: string
      required:
      - edit
      - notes
      - regions
    Evaluation:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        model:
          type: string
        dataset:
          type: string
        metrics:
          oneOf:
          - $ref: '#/components/schemas/Metrics'
          - type: 'null'
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/Check'
        report:
          type:
          - string
          - 'null'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - dataset
      - error
      - id
      - job
      - left_out
      - metrics
      - model
      - report
      - status
      - url
    Exclusion:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        excluded:
          type: string
          description: Why it is kept out of training. Blank lets it back in.
          maxLength: 500
      required:
      - excluded
    ExclusionRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        excluded:
          type: string
          description: Why it is kept out of training. Blank lets it back in.
          maxLength: 500
      required:
      - excluded
    Figures:
      description: A figure is null where it does not apply or is undefined, such
        as R for a single fruit.
      properties:
        samples:
          title: Samples
          type: integer
        cases:
          title: Cases
          type: integer
        in_domain:
          title: In Domain
          type: number
        accuracy:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Accuracy
        precision:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Precision
        recall:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Recall
        f1:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: F1
        confusion:
          anyOf:
          - additionalProperties:
              additionalProperties:
                type: integer
              type: object
            type: object
          - type: 'null'
          default: null
          description: By label, then by answer.
          title: Confusion
        pixel_accuracy:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Pixel Accuracy
        pixels:
          anyOf:
          - $ref: '#/components/schemas/PixelFigures'
          - type: 'null'
          default: null
        has_verdicts:
          default: true
          description: 'False for class maps with no sound class: go by pixels.'
          title: Has Verdicts
          type: boolean
        rmse:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Rmse
        mae:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Mae
        bias:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Bias
        r:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: R
        r2:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: R2
        rpd:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Rpd
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: The share of labels inside their interval.
          title: Coverage
        confidence:
          additionalProperties:
            maxItems: 2
            minItems: 2
            prefixItems:
            - type: number
            - type: number
            type: array
          default: {}
          description: Each figure's 95% interval.
          title: Confidence
          type: object
        guess:
          additionalProperties:
            type: number
          default: {}
          description: The figures of always answering the mean or majority.
          title: Guess
          type: object
      required:
      - samples
      - cases
      - in_domain
      title: Figures
      type: object
    FileNamesRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        names:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: With their folders, parted by forward slashes.
        modality:
          enum:
          - cube
          - rgb
          - xray
          type: string
          description: |-
            * `cube` - cube
            * `rgb` - rgb
            * `xray` - xray
          x-spec-enum-id: edbfb8094d9591a4
      required:
      - names
    GridCell:
      type: object
      properties:
        modality:
          type: string
        view:
          type: string
        scans:
          type: array
          items:
            type: integer
          readOnly: true
          description: Their ids. Empty where the view is missing.
      required:
      - modality
      - scans
      - view
    GridColumn:
      type: object
      properties:
        modality:
          type: string
        view:
          type: string
      required:
      - modality
      - view
    GridRow:
      type: object
      properties:
        timepoint:
          type: string
        views:
          type: array
          items:
            $ref: '#/components/schemas/GridCell'
        missing:
          type: array
          items:
            $ref: '#/components/schemas/GridColumn'
      required:
      - missing
      - timepoint
      - views
    GridSample:
      type: object
      properties:
        sample:
          type: string
        timepoints:
          type: array
          items:
            $ref: '#/components/schemas/GridRow'
      required:
      - sample
      - timepoints
    Heatmap:
      type: object
      description: Only from a model that learned from regions.
      properties:
        shares:
          type: object
          additionalProperties:
            type: number
            format: double
          description: Of the fruit's area, by class.
        damaged_share:
          type:
          - number
          - 'null'
          format: double
          description: Null with no sound class.
        kind:
          type: string
        modality:
          type: string
        view:
          type:
          - string
          - 'null'
        box:
          allOf:
          - $ref: '#/components/schemas/Box'
          description: Where the fruit lies in this view.
        found_nothing:
          type: boolean
          description: No part of the map is hot.
        share:
          type: number
          format: double
          description: How much this picture counted, for cnn_lstm.
        image:
          type: string
          format: uri
          description: A PNG over the fruit, with a colour bar.
        values:
          type: string
          format: uri
          description: A float32 .npy, the size of the box. NaN is outside the fruit.
        classes:
          type: array
          items:
            type: string
        class_map:
          type: string
          format: uri
          description: An int8 .npy of places in `classes`. -1 is outside the fruit.
      required:
      - image
      - kind
      - modality
      - values
      - view
    Import:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        kind:
          enum:
          - labels
          - spectra
          type: string
          description: |-
            * `labels` - labels
            * `spectra` - spectra
          x-spec-enum-id: 8cc2f1c3733ea552
        name:
          type: string
        dry_run:
          type: boolean
        applied:
          type: boolean
        options:
          type: object
          additionalProperties: {}
        created_by:
          type: string
        created_at:
          type: string
          format: date-time
          readOnly: true
        undone_at:
          type:
          - string
          - 'null'
          format: date-time
        report:
          type: object
          additionalProperties: {}
          description: Columns, notes, counts, and the first 1,000 rows of each outcome.
      required:
      - created_at
      - created_by
      - error
      - id
      - job
      - kind
      - name
      - options
      - report
      - status
      - url
    Job:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        id:
          type: integer
          readOnly: true
        kind:
          type: string
          maxLength: 32
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        progress:
          type: number
          format: double
        message:
          type: string
        seconds_left:
          type:
          - integer
          - 'null'
          readOnly: true
        log:
          type: array
          items:
            type: string
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        attempts:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        created_at:
          type: string
          format: date-time
          readOnly: true
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
      required:
      - created_at
      - error
      - id
      - kind
      - log
      - seconds_left
      - url
    Label:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        sample:
          type: string
        attribute:
          type: string
        value:
          oneOf:
          - type: number
            format: double
          - type: string
          - type: 'null'
          readOnly: true
          description: The mean times the attribute's factor, or the class.
        readings:
          type: array
          items: {}
          description: As typed.
        view:
          type: string
          maxLength: 64
        timepoint:
          type: string
          maxLength: 64
        judge:
          type: string
          maxLength: 64
        flags:
          type: array
          items:
            type: string
          readOnly: true
        source:
          type:
          - integer
          - 'null'
        created_by:
          type: string
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - attribute
      - created_at
      - created_by
      - flags
      - id
      - readings
      - sample
      - value
    LabelOutcome:
      oneOf:
      - $ref: '#/components/schemas/Import'
      - $ref: '#/components/schemas/SavedLabels'
    LiveCurves:
      type: object
      properties:
        most_epochs:
          type:
          - integer
          - 'null'
        curves:
          type: object
          additionalProperties: {}
          description: '`epochs`, and loss and accuracy for `training`, `validation`
            and `stopping`. The last are the fruit set aside to stop early on, and
            their lists end when the search does.'
      required:
      - curves
      - most_epochs
    Lookalikes:
      type: object
      properties:
        groups:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/Reading'
      required:
      - groups
    MapFigures:
      properties:
        kind:
          title: Kind
          type: string
        deletion:
          anyOf:
          - $ref: '#/components/schemas/Deletion'
          - type: 'null'
        peak_inside:
          anyOf:
          - type: number
          - type: 'null'
          description: How often the hottest pixel lies in the marked region.
          title: Peak Inside
        iou:
          anyOf:
          - type: number
          - type: 'null'
          description: Of the marked region, and as many of the hottest pixels.
          title: Iou
        calm:
          anyOf:
          - type: number
          - type: 'null'
          description: The share of sound fruit on which it finds nothing.
          title: Calm
      required:
      - kind
      - deletion
      - peak_inside
      - iou
      - calm
      title: MapFigures
      type: object
    MapReport:
      properties:
        part:
          enum:
          - test
          - validation
          title: Part
          type: string
        cases:
          description: How many held-out cases were drawn at random to be measured.
          title: Cases
          type: integer
        deleted_from:
          description: Those of them that were not judged sound.
          title: Deleted From
          type: integer
        with_regions:
          description: Those of them with a region of their own defect.
          title: With Regions
          type: integer
        removed:
          description: Shares of the fruit's pixels, hottest first.
          items:
            type: number
          title: Removed
          type: array
        random:
          anyOf:
          - $ref: '#/components/schemas/Deletion'
          - type: 'null'
          description: What a smooth random map achieves.
        figures:
          description: The method's own map first.
          items:
            $ref: '#/components/schemas/MapFigures'
          title: Figures
          type: array
        gallery:
          items:
            $ref: '#/components/schemas/ShownFruit'
          title: Gallery
          type: array
      required:
      - part
      - cases
      - deleted_from
      - with_regions
      - removed
      - random
      - figures
      - gallery
      title: MapReport
      type: object
    Member:
      type: object
      properties:
        user:
          type: string
        role:
          enum:
          - viewer
          - editor
          - owner
          type: string
          description: |-
            * `viewer` - Viewer
            * `editor` - Editor
            * `owner` - Owner
          x-spec-enum-id: a58cf2b2cfdb2028
      required:
      - role
      - user
    MergeIntoRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        into:
          type: string
          minLength: 1
          description: The other sample's code.
          maxLength: 200
        view:
          type: string
          default: ''
          maxLength: 64
        timepoint:
          type: string
          default: ''
          maxLength: 64
      required:
      - into
    Method:
      type: object
      properties:
        name:
          type: string
        summary:
          type: string
        takes:
          type: string
        targets:
          type: array
          items:
            type: string
        heatmaps:
          type: array
          items:
            type: string
        options:
          type: object
          additionalProperties: {}
          description: A JSON schema.
        paper_preset:
          type: object
          additionalProperties: {}
      required:
      - heatmaps
      - name
      - options
      - paper_preset
      - summary
      - takes
      - targets
    Metrics:
      properties:
        training:
          anyOf:
          - $ref: '#/components/schemas/Figures'
          - type: 'null'
          default: null
        validation:
          anyOf:
          - $ref: '#/components/schemas/Figures'
          - type: 'null'
          default: null
        test:
          anyOf:
          - $ref: '#/components/schemas/Figures'
          - type: 'null'
          default: null
        rmsec:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Rmsec
        rmsecv:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Rmsecv
        rmsep:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          title: Rmsep
      title: Metrics
      type: object
    Miss:
      type: object
      properties:
        sample:
          type: string
        url:
          type:
          - string
          - 'null'
          readOnly: true
          description: The sample.
        view:
          type: string
        timepoint:
          type: string
        side:
          type: string
        label: {}
        value: {}
        error:
          type: number
          format: double
          description: Absolute, or the other classes' probability.
        in_domain:
          type: boolean
      required:
      - error
      - in_domain
      - label
      - sample
      - side
      - timepoint
      - url
      - value
      - view
    MissingView:
      type: object
      properties:
        view:
          type:
          - string
          - 'null'
        modality:
          type: string
      required:
      - modality
      - view
    Model:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        ref:
          type: string
          readOnly: true
        name:
          type: string
        version:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        live:
          type: boolean
          readOnly: true
        dataset:
          type: string
        target:
          type: string
        target_kind:
          type: string
        method:
          type: string
          maxLength: 32
        options:
          type: object
          additionalProperties: {}
        split:
          type:
          - string
          - 'null'
        corrects:
          type:
          - string
          - 'null'
          description: The corrected version.
        uploaded:
          type: boolean
          description: It came as a bundle, whose metrics it repeats.
        metrics:
          oneOf:
          - $ref: '#/components/schemas/Metrics'
          - type: 'null'
        leaked:
          type: boolean
          description: Fruit on two sides of its split turned out to be one fruit.
        report:
          type:
          - string
          - 'null'
          readOnly: true
        download:
          type:
          - string
          - 'null'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - corrects
      - created_at
      - dataset
      - download
      - error
      - job
      - leaked
      - live
      - method
      - metrics
      - name
      - options
      - ref
      - report
      - split
      - status
      - target
      - target_kind
      - uploaded
      - url
      - version
    NewAmendmentRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        position:
          type: integer
          maximum: 2147483647
          minimum: 1
          default: 1
        value:
          description: The true class or number.
        sample:
          type: string
          default: ''
          description: The fruit's code. One that the dataset has joins that sample.
        dataset:
          type: string
          minLength: 1
          description: By default, the scan's or else the model's.
      required:
      - value
    NewAttributeRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
        kind:
          enum:
          - class
          - number
          type: string
          description: |-
            * `class` - class
            * `number` - number
          x-spec-enum-id: ea89e3b9aaf6cb53
        unit:
          type: string
          maxLength: 32
        factor:
          type: number
          format: double
          description: 2 for juice diluted 1:1. Readings stay as typed.
      required:
      - kind
      - name
    NewBatchRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        white:
          type: array
          items:
            type: string
            format: binary
          description: The white reference's files, whatever they are called.
        dark:
          type: array
          items:
            type: string
            format: binary
        white_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `white`.
        dark_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `dark`.
        references:
          type: integer
          description: The id of shared references.
        file:
          type: array
          items:
            type: string
            format: binary
          description: Repeated for header, data and references; or one zip.
        uploads:
          type: array
          items:
            type: string
            format: uuid
          description: The ids of resumable uploads, in place of `file`.
        modality:
          enum:
          - cube
          - rgb
          - xray
          type: string
          x-spec-enum-id: edbfb8094d9591a4
          description: |-
            By default, as the name pattern says. Else colour is rgb, and grey xray.

            * `cube` - cube
            * `rgb` - rgb
            * `xray` - xray
        samples:
          type: string
          description: Codes in reading order, comma-separated, a blank for an empty
            cup; or `auto`.
        view:
          type: string
          default: ''
          maxLength: 64
        timepoint:
          type: string
          default: ''
          maxLength: 64
        attributes:
          type: object
          additionalProperties: {}
          description: Labels for every fruit in the scan.
        folder_attribute:
          type: string
          description: The attribute that photos' folders are values of. By default
            `class`, if the folders look like classes. Blank for none.
          maxLength: 100
        share_references:
          type: boolean
          default: false
          description: A loose white and dark serve every scan that has none.
    NewCandidateRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        method:
          type: string
          minLength: 1
        options:
          type: object
          additionalProperties: {}
      required:
      - method
    NewComparisonRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        dataset:
          type: string
          minLength: 1
        target:
          type: string
          minLength: 1
          description: The attribute to predict.
        target_kind:
          enum:
          - class
          - number
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: ea89e3b9aaf6cb53
          description: |-
            For a few whole numbers, which could be either.

            * `class` - class
            * `number` - number
        split:
          description: A stored split's name, or a rule.
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/NewCandidateRequest'
        name:
          type:
          - string
          - 'null'
          minLength: 1
          description: The candidates become versions of this model. By default, of
            a new one.
          pattern: ^\w[\w.-]*$
          maxLength: 64
      required:
      - candidates
      - dataset
      - target
    NewCorrectionRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        dataset:
          type: string
          minLength: 1
        target:
          type:
          - string
          - 'null'
          minLength: 1
          description: If it has another name there.
        samples:
          type: array
          items:
            type: string
            minLength: 1
          description: The codes of the fruit that give the line; the others test
            it. By default all give it, and each is tested on a line fitted without
            it.
          maxItems: 1000
      required:
      - dataset
    NewDatasetRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        description:
          type: string
          maxLength: 2000
        scan_settings:
          type:
          - object
          - 'null'
          additionalProperties: {}
        name:
          type: string
          minLength: 1
          pattern: ^\w[\w.-]*$
          maxLength: 64
      required:
      - name
    NewEvaluationRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        dataset:
          type: string
          minLength: 1
        target:
          type:
          - string
          - 'null'
          minLength: 1
          description: If it has another name there.
      required:
      - dataset
    NewImportRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        file:
          type: array
          items:
            type: string
            format: binary
          description: CSV, TSV, XLSX or XLS. For spectra, also a library, region
            exports or a zip of them.
        uploads:
          type: array
          items:
            type: string
            format: uuid
        dry_run:
          type: boolean
          default: false
          description: Reports what would happen, and changes nothing.
        columns:
          type: object
          additionalProperties: {}
          description: 'Corrects the mapping, as in {"Nr": "sample", "Grade": "class"}.'
        sheet:
          type: string
          minLength: 1
        encoding:
          type: string
          minLength: 1
          maxLength: 40
        wavelengths_nm:
          type: string
          description: A list, a range such as 900-1700, or none.
        wavelength_unit:
          enum:
          - nm
          - um
          - cm-1
          type: string
          description: |-
            * `nm` - nm
            * `um` - um
            * `cm-1` - cm-1
          x-spec-enum-id: 948a37fe6d2851bf
        decimal:
          enum:
          - .
          - ','
          type: string
          description: |-
            * `.` - .
            * `,` - ,
          x-spec-enum-id: c9fd0364d1878ff7
        date_order:
          enum:
          - day_first
          - month_first
          type: string
          description: |-
            * `day_first` - day_first
            * `month_first` - month_first
          x-spec-enum-id: 9ea3c6229542c1c6
        code_pattern:
          type: string
          minLength: 1
          description: Splits each code, as in {sample} {view}.
        skip_unreadable:
          type: boolean
          default: false
        join_near_matches:
          type: boolean
          default: false
          description: Takes 7 for 007, if no other is near.
    NewLabelRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        sample:
          type: string
          minLength: 1
          maxLength: 200
        attribute:
          type: string
          minLength: 1
          maxLength: 200
        value:
          description: A number, a class or a list of readings.
        view:
          type:
          - string
          - 'null'
          default: ''
          maxLength: 64
        timepoint:
          type:
          - string
          - 'null'
          default: ''
          maxLength: 64
        judge:
          type:
          - string
          - 'null'
          default: ''
          maxLength: 64
        clear:
          type: boolean
          default: false
          description: Removes the label. A blank value changes nothing.
      required:
      - attribute
      - sample
    NewMemberRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        user:
          type: string
          minLength: 1
          maxLength: 150
        role:
          enum:
          - viewer
          - editor
          - owner
          type: string
          description: |-
            * `viewer` - Viewer
            * `editor` - Editor
            * `owner` - Owner
          x-spec-enum-id: a58cf2b2cfdb2028
          default: editor
      required:
      - user
    NewModelRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        dataset:
          type: string
          minLength: 1
        target:
          type: string
          minLength: 1
          description: The attribute to predict.
        target_kind:
          enum:
          - class
          - number
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: ea89e3b9aaf6cb53
          description: |-
            For a few whole numbers, which could be either.

            * `class` - class
            * `number` - number
        split:
          description: A stored split's name, or a rule.
        name:
          type: string
          minLength: 1
          pattern: ^\w[\w.-]*$
          maxLength: 64
        method:
          type:
          - string
          - 'null'
          minLength: 1
          description: By default `evidence` for cubes whose classes include a sound
            one, and else `auto`.
        options:
          type: object
          additionalProperties: {}
          description: See GET methods/.
      required:
      - dataset
      - name
      - target
    NewPredictionRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        white:
          type: array
          items:
            type: string
            format: binary
          description: The white reference's files, whatever they are called.
        dark:
          type: array
          items:
            type: string
            format: binary
        white_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `white`.
        dark_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `dark`.
        references:
          type: integer
          description: The id of shared references.
        file:
          type: array
          items:
            type: string
            format: binary
          description: Repeated for header, data and references; or one zip.
        uploads:
          type: array
          items:
            type: string
            format: uuid
          description: The ids of resumable uploads, in place of `file`.
        modality:
          enum:
          - cube
          - rgb
          - xray
          type: string
          x-spec-enum-id: edbfb8094d9591a4
          description: |-
            By default, as the name pattern says. Else colour is rgb, and grey xray.

            * `cube` - cube
            * `rgb` - rgb
            * `xray` - xray
        scan:
          type: integer
          description: The id of a stored scan, in place of files.
        rgb:
          type: array
          items:
            type: string
            format: binary
          description: One fruit's colour photos, whatever they are called.
        xray:
          type: array
          items:
            type: string
            format: binary
          description: Its X-rays.
        views:
          type: string
          description: 'For one fruit''s several scans: their views, comma-separated,
            in the order sent. With `rgb` and `xray`, one list serves both. By default
            they are read from the names.'
        explain:
          type: string
          minLength: 1
          default: ''
          description: '`none`, or one of the method''s heat maps. By default, the
            method''s own.'
        wavelengths:
          type: boolean
          default: false
          description: Say which wavelengths decided each answer.
        keep_input:
          type: boolean
          default: true
        sheet:
          type: string
          minLength: 1
          description: For a workbook with several sheets.
        encoding:
          type: string
          minLength: 1
    NewRegionsRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        file:
          type: array
          items:
            type: string
            format: binary
          description: A mask image, .mat, .npy, ENVI classification with its header,
            or region export.
        uploads:
          type: array
          items:
            type: string
            format: uuid
          description: The ids of resumable uploads, in place of `file`.
        attribute:
          type: string
          minLength: 1
          description: A class attribute, made if it is new.
          maxLength: 200
        classes:
          type: object
          additionalProperties: {}
          description: 'Which colour, value or name means which class: {"green": "fat",
            "2": "meat"}.'
        unmarked:
          type:
          - string
          - 'null'
          description: The class of every other pixel. Without it they are ignored.
          maxLength: 1000
        replace:
          type: boolean
          default: false
          description: First retire the attribute's other regions.
        polygons:
          type: array
          items:
            $ref: '#/components/schemas/PolygonRequest'
      required:
      - attribute
    NewRunRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        dataset:
          type: string
          minLength: 1
          description: By default, the model's own.
    NewScanRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        white:
          type: array
          items:
            type: string
            format: binary
          description: The white reference's files, whatever they are called.
        dark:
          type: array
          items:
            type: string
            format: binary
        white_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `white`.
        dark_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `dark`.
        references:
          type: integer
          description: The id of shared references.
        file:
          type: array
          items:
            type: string
            format: binary
          description: Repeated for header, data and references; or one zip.
        uploads:
          type: array
          items:
            type: string
            format: uuid
          description: The ids of resumable uploads, in place of `file`.
        modality:
          enum:
          - cube
          - rgb
          - xray
          type: string
          x-spec-enum-id: edbfb8094d9591a4
          description: |-
            By default, as the name pattern says. Else colour is rgb, and grey xray.

            * `cube` - cube
            * `rgb` - rgb
            * `xray` - xray
        samples:
          type: string
          description: Codes in reading order, comma-separated, a blank for an empty
            cup; or `auto`.
        view:
          type: string
          default: ''
          maxLength: 64
        timepoint:
          type: string
          default: ''
          maxLength: 64
        attributes:
          type: object
          additionalProperties: {}
          description: Labels for every fruit in the scan.
        folder_attribute:
          type: string
          default: ''
          description: Labels the fruit with the folder in its file's name, such as
            good in good/7.jpg, as a value of this attribute.
          maxLength: 100
    NewSplitRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        name:
          type: string
          minLength: 1
          pattern: ^\w[\w.-]*$
          maxLength: 64
        rule:
          type: object
          additionalProperties: {}
      required:
      - name
    NewUploadRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        name:
          type: string
          minLength: 1
          description: It may hold folders.
          maxLength: 1000
        size:
          type: integer
          minimum: 0
          description: In bytes.
      required:
      - name
      - size
    Notes:
      type: object
      properties:
        notes:
          type: array
          items:
            type: string
      required:
      - notes
    Observation:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        id:
          type: integer
          readOnly: true
        scan:
          type:
          - integer
          - 'null'
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        sample:
          type:
          - string
          - 'null'
        code_guessed:
          type: boolean
        view:
          type: string
          maxLength: 64
        timepoint:
          type: string
          maxLength: 64
        box:
          oneOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
        mask:
          type:
          - string
          - 'null'
          readOnly: true
          description: A PNG the size of the box, white on the fruit.
        crop:
          type:
          - string
          - 'null'
          readOnly: true
          description: The fruit's calibrated pixels, as zipped ENVI.
        drawn:
          type: boolean
        excluded:
          type: string
      required:
      - box
      - crop
      - id
      - mask
      - position
      - sample
      - url
    Outcome:
      type: object
      properties:
        file:
          type: string
        scan:
          type:
          - integer
          - 'null'
        notes:
          type: array
          items:
            type: string
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
      required:
      - error
      - file
      - notes
      - scan
    Outcomes:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Outcome'
      required:
      - results
    OutlineRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        polygon:
          description: Three or more points, each [x, y] in the scan's pixels.
        replaces:
          type: integer
          description: The id of the observation that it redraws.
      required:
      - polygon
    PaginatedAttributeList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Attribute'
    PaginatedBinEntryList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/BinEntry'
    PaginatedChangeList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Change'
    PaginatedComparisonList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Comparison'
    PaginatedDatasetList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Dataset'
    PaginatedEvaluationList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Evaluation'
    PaginatedGridSampleList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/GridSample'
    PaginatedImportList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Import'
    PaginatedLabelList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Label'
    PaginatedMemberList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Member'
    PaginatedMethodList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Method'
    PaginatedModelList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Model'
    PaginatedObservationList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Observation'
    PaginatedPredictionList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Prediction'
    PaginatedReferencesList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/References'
    PaginatedRegionList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Region'
    PaginatedRunAnswerList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/RunAnswer'
    PaginatedRunList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Run'
    PaginatedSampleList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Sample'
    PaginatedScanList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Scan'
    PaginatedSpectrumList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Spectrum'
    PaginatedSplitList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Split'
    PatchedAttributeChangeRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
        kind:
          enum:
          - class
          - number
          type: string
          description: |-
            * `class` - class
            * `number` - number
          x-spec-enum-id: ea89e3b9aaf6cb53
        unit:
          type: string
          maxLength: 32
        factor:
          type: number
          format: double
          description: 2 for juice diluted 1:1. Readings stay as typed.
    PatchedDatasetChangeRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        description:
          type: string
          maxLength: 2000
        scan_settings:
          type:
          - object
          - 'null'
          additionalProperties: {}
    PatchedObservationChangeRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        sample:
          type:
          - string
          - 'null'
          description: A code; null takes the name away.
    PatchedSampleChangeRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        code:
          type: string
          minLength: 1
          maxLength: 200
        excluded:
          type: string
          description: Why it is kept out of training. Blank lets it back in.
          maxLength: 500
    PatchedScanChangeRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        white:
          type: array
          items:
            type: string
            format: binary
          description: The white reference's files, whatever they are called.
        dark:
          type: array
          items:
            type: string
            format: binary
        white_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `white`.
        dark_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `dark`.
        references:
          type: integer
          description: The id of shared references.
        samples:
          type: string
          description: Codes in reading order, comma-separated, a blank for an empty
            cup; or `auto`.
        view:
          type: string
          default: ''
          maxLength: 64
        timepoint:
          type: string
          default: ''
          maxLength: 64
        attributes:
          type: object
          additionalProperties: {}
          description: Labels for every fruit in the scan.
        modality:
          enum:
          - cube
          - rgb
          - xray
          type: string
          x-spec-enum-id: edbfb8094d9591a4
          description: |-
            Reads a picture as a photo or as an X-ray.

            * `cube` - cube
            * `rgb` - rgb
            * `xray` - xray
    Peak:
      type: object
      properties:
        band:
          type: integer
          description: From 1, among those that the model accepts.
        nm:
          type:
          - number
          - 'null'
          format: double
        weight:
          type: number
          format: double
      required:
      - band
      - nm
      - weight
    PixelFigures:
      description: Of the marked pixels. Those of one fruit are alike, so they are
        far less evidence than their count.
      properties:
        pixels:
          title: Pixels
          type: integer
        accuracy:
          title: Accuracy
          type: number
        balanced_accuracy:
          description: The mean of the marked classes' recalls.
          title: Balanced Accuracy
          type: number
        by_class:
          additionalProperties:
            $ref: '#/components/schemas/ClassFigures'
          title: By Class
          type: object
        confusion:
          additionalProperties:
            additionalProperties:
              type: integer
            type: object
          description: By marked class, then by answer.
          title: Confusion
          type: object
      required:
      - pixels
      - accuracy
      - balanced_accuracy
      - by_class
      - confusion
      title: PixelFigures
      type: object
    PlannedCapture:
      type: object
      properties:
        name:
          type: string
        files:
          type: array
          items:
            type: string
        references:
          type: array
          items:
            type: string
          description: Send these as `file` too.
        complete:
          type: boolean
          description: False while a reference or a view may be missing.
        problem:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
        folder_attribute:
          type:
          - string
          - 'null'
          description: Where the folders look like classes.
      required:
      - complete
      - files
      - folder_attribute
      - name
      - problem
      - references
    Plot:
      type: object
      description: The context's `files` is the address that the files lie under.
      properties:
        name:
          type: string
        title:
          type: string
        caption:
          type: string
        url:
          type: string
          readOnly: true
          description: An SVG.
      required:
      - caption
      - name
      - title
      - url
    PolygonRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        value:
          type: string
          minLength: 1
          description: Its class; or `class`.
          maxLength: 1000
        points:
          type: array
          items:
            type: array
            items:
              type: number
              format: double
              maximum: 400000
              minimum: -200000
            maxItems: 2
            minItems: 2
          description: 'Each [x, y]: a pixel''s column and row, from 0.'
          maxItems: 10000
          minItems: 1
        brush:
          type: integer
          maximum: 500
          minimum: 1
          description: Makes it a stroke this many pixels wide.
        erase:
          type: boolean
          default: false
      required:
      - points
    Prediction:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        model:
          type: string
        input:
          type: string
        scan:
          type:
          - integer
          - 'null'
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - error
      - id
      - input
      - job
      - model
      - status
      - url
    Reading:
      type: object
      properties:
        code:
          type: string
        sample:
          type: string
          description: The code that grouping would give it.
        view:
          type: string
        timepoint:
          type: string
      required:
      - code
      - sample
      - timepoint
      - view
    ReferenceFilesRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        white:
          type: array
          items:
            type: string
            format: binary
          description: The white reference's files, whatever they are called.
        dark:
          type: array
          items:
            type: string
            format: binary
        white_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `white`.
        dark_uploads:
          type: array
          items:
            type: string
            format: uuid
          description: In place of `dark`.
    References:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - id
      - name
    Region:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        id:
          type: integer
          readOnly: true
        scan:
          type: integer
        attribute:
          type: string
        value:
          type: string
        box:
          $ref: '#/components/schemas/Box'
        pixels:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        mask:
          type: string
          readOnly: true
          description: A PNG the size of the box, white on the region.
        file_name:
          type: string
        retired:
          type: boolean
        created_by:
          type: string
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - attribute
      - box
      - created_at
      - created_by
      - id
      - mask
      - pixels
      - scan
      - url
      - value
    RegionFilesRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        file:
          type: array
          items:
            type: string
            format: binary
          description: A mask image, .mat, .npy, ENVI classification with its header,
            or region export.
        uploads:
          type: array
          items:
            type: string
            format: uuid
          description: The ids of resumable uploads, in place of `file`.
        attribute:
          type: string
          minLength: 1
          description: A class attribute, made if it is new.
          maxLength: 200
        classes:
          type: object
          additionalProperties: {}
          description: 'Which colour, value or name means which class: {"green": "fat",
            "2": "meat"}.'
        unmarked:
          type:
          - string
          - 'null'
          description: The class of every other pixel. Without it they are ignored.
          maxLength: 1000
        replace:
          type: boolean
          default: false
          description: First retire the attribute's other regions.
      required:
      - attribute
    Report:
      type: object
      properties:
        metrics:
          $ref: '#/components/schemas/Metrics'
        by_attribute:
          type: object
          additionalProperties: {}
          description: Figures by `validation` or `test`, then attribute, then group.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Check'
        worst:
          type: array
          items:
            $ref: '#/components/schemas/Miss'
        wavelengths_nm:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
        importance:
          type: array
          items:
            type: number
            format: double
          description: By band; the largest is 1.
        findings:
          type: object
          additionalProperties: {}
          description: What fitting chose, such as `selected_nm`, `cars`, `spa` and
            `settings`.
        curves:
          type: object
          additionalProperties: {}
          description: A network's loss and accuracy for each of `epochs`.
        maps:
          oneOf:
          - $ref: '#/components/schemas/MapReport'
          - type: 'null'
          description: The heat maps, measured on held-out fruit, and a gallery.
        fit_seconds:
          type:
          - number
          - 'null'
          format: double
          description: Validation included.
        predict_seconds:
          type:
          - number
          - 'null'
          format: double
          description: For one case.
        size_bytes:
          type:
          - integer
          - 'null'
        plots:
          type: array
          items:
            $ref: '#/components/schemas/Plot'
        tables:
          type: object
          additionalProperties:
            type: string
            format: uri
          description: XLSX. Change the ending for CSV.
      required:
      - by_attribute
      - curves
      - findings
      - fit_seconds
      - importance
      - maps
      - metrics
      - plots
      - predict_seconds
      - size_bytes
      - tables
      - warnings
      - wavelengths_nm
      - worst
    Result:
      type: object
      description: Only from a model that learned from regions.
      properties:
        shares:
          type: object
          additionalProperties:
            type: number
            format: double
          description: Of the fruit's area, by class.
        damaged_share:
          type:
          - number
          - 'null'
          format: double
          description: Null with no sound class.
        position:
          type: integer
        sample:
          type:
          - string
          - 'null'
          description: The code, for a stored scan or a table with codes.
        box:
          oneOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
        value:
          description: A class or a number.
        probabilities:
          type:
          - object
          - 'null'
          additionalProperties:
            type: number
            format: double
        interval:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
          description: The 90% range.
        in_domain:
          type: boolean
        wavelengths:
          allOf:
          - $ref: '#/components/schemas/Wavelengths'
          description: Only if it was asked for.
        area_threshold:
          type:
          - number
          - 'null'
          format: double
          description: A fruit is damaged above this share.
        missing_views:
          type: array
          items:
            $ref: '#/components/schemas/MissingView'
          description: For cnn_lstm.
        view_shares:
          type: object
          additionalProperties:
            type: number
            format: double
          description: How much each view counted, with its maps.
        modality_shares:
          type: object
          additionalProperties:
            type: number
            format: double
        heatmaps:
          type: array
          items:
            $ref: '#/components/schemas/Heatmap'
      required:
      - box
      - heatmaps
      - in_domain
      - interval
      - position
      - probabilities
      - sample
      - value
    Run:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        model:
          type: string
        dataset:
          type: string
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Check'
        results:
          type: string
          readOnly: true
          description: The table, once the run is done.
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - dataset
      - error
      - id
      - job
      - model
      - results
      - status
      - url
      - warnings
    RunAnswer:
      type: object
      properties:
        sample:
          type:
          - string
          - 'null'
        scan:
          type:
          - integer
          - 'null'
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        view:
          type: string
          maxLength: 64
        timepoint:
          type: string
          maxLength: 64
        value: {}
        probabilities:
          type:
          - object
          - 'null'
          additionalProperties:
            type: number
            format: double
        interval:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
        in_domain:
          type: boolean
        side:
          type: string
          maxLength: 16
      required:
      - in_domain
      - interval
      - position
      - probabilities
      - sample
      - value
    Sample:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        id:
          type: integer
          readOnly: true
        code:
          type: string
          maxLength: 200
        excluded:
          type: string
        observations:
          type: integer
        attributes:
          type: object
          additionalProperties: {}
          readOnly: true
          description: The values that hold for the whole sample.
        labels:
          type: array
          items:
            $ref: '#/components/schemas/Verdict'
      required:
      - attributes
      - code
      - id
      - labels
      - observations
      - url
    SavedLabels:
      type: object
      properties:
        status:
          type: string
        labels:
          type: array
          items:
            $ref: '#/components/schemas/Label'
          description: Those that changed.
      required:
      - labels
      - status
    Scan:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        name:
          type: string
        modality:
          type: string
          maxLength: 8
        view:
          type: string
          maxLength: 64
        timepoint:
          type: string
          maxLength: 64
        height:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        width:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        bands:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        wavelengths_nm:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
        units:
          type:
          - string
          - 'null'
        observations:
          type: array
          items:
            $ref: '#/components/schemas/Observation'
          readOnly: true
        checks:
          type: array
          items:
            $ref: '#/components/schemas/Check'
        notes:
          type: array
          items:
            type: string
        overlay:
          type:
          - string
          - 'null'
          readOnly: true
          description: The scan with each fruit outlined and numbered.
        preview:
          type:
          - string
          - 'null'
          readOnly: true
          description: A small copy of the overlay.
        download:
          type: string
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - bands
      - checks
      - created_at
      - download
      - error
      - height
      - id
      - job
      - name
      - notes
      - observations
      - overlay
      - preview
      - status
      - units
      - url
      - wavelengths_nm
      - width
    ShownFruit:
      properties:
        key:
          title: Key
          type: string
        sample:
          title: Sample
          type: string
        view:
          title: View
          type: string
        label:
          anyOf:
          - type: string
          - type: number
          title: Label
        value:
          anyOf:
          - type: string
          - type: number
          title: Value
        right:
          description: 'For a number: the label lies inside the answer''s interval.'
          title: Right
          type: boolean
        found_nothing:
          title: Found Nothing
          type: boolean
        image:
          description: A PNG of the fruit with its map.
          title: Image
          type: string
      required:
      - key
      - sample
      - view
      - label
      - value
      - right
      - found_nothing
      - image
      title: ShownFruit
      type: object
    Sides:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        name:
          type: string
          maxLength: 64
        rule:
          type: object
          additionalProperties: {}
        sides:
          type: object
          additionalProperties:
            type: string
          readOnly: true
          description: 'By sample: test, train, fold-1, fold-2, ...'
      required:
      - name
      - rule
      - sides
      - url
    Spectrum:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        sample:
          type: string
        view:
          type: string
          maxLength: 64
        timepoint:
          type: string
          maxLength: 64
        band_set:
          type: integer
        scan:
          type:
          - integer
          - 'null'
        source:
          type:
          - integer
          - 'null'
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        excluded:
          type: string
        wavelengths_nm:
          type:
          - array
          - 'null'
          items: {}
        values:
          type: array
          items:
            type: number
            format: double
            nullable: true
          readOnly: true
      required:
      - band_set
      - id
      - position
      - sample
      - values
      - wavelengths_nm
    Split:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        name:
          type: string
          maxLength: 64
        rule:
          type: object
          additionalProperties: {}
      required:
      - name
      - rule
      - url
    UndoRequestRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        edit:
          type: integer
          description: Refuse unless this is the last change.
    Upload:
      type: object
      properties:
        url:
          type: string
          readOnly: true
        id:
          type: string
          format: uuid
        name:
          type: string
          maxLength: 1000
        size:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        offset:
          type: integer
          readOnly: true
        sha256:
          type:
          - string
          - 'null'
          description: Once the file is whole.
      required:
      - name
      - offset
      - sha256
      - size
      - url
    UploadedModelRequest:
      type: object
      description: Refuses a field that it does not know, so that a misspelt one is
        not dropped in silence.
      properties:
        file:
          type: array
          items:
            type: string
            format: binary
          description: A bundle, as a model's download gave it.
        uploads:
          type: array
          items:
            type: string
            format: uuid
          description: The id of a resumable upload, in place of `file`.
        name:
          type: string
          minLength: 1
          description: By default, the bundle's.
          pattern: ^\w[\w.-]*$
          maxLength: 64
        target:
          type: string
          minLength: 1
          description: The attribute that it predicts here. By default, one of the
            same name.
    Verdict:
      type: object
      properties:
        attribute:
          type: string
        view:
          type: string
        timepoint:
          type: string
        value:
          description: Null for a tie.
        readings:
          type: array
          items: {}
        agreement:
          type:
          - number
          - 'null'
          format: double
        flags:
          type: array
          items:
            type: string
      required:
      - agreement
      - attribute
      - flags
      - readings
      - timepoint
      - value
      - view
    Wavelengths:
      type: object
      properties:
        peaks:
          type: array
          items:
            $ref: '#/components/schemas/Peak'
          description: Up to five, the weightiest first.
        weights:
          type: array
          items:
            type: number
            format: double
          description: By band; the largest is 1.
      required:
      - peaks
      - weights
    WholeComparison:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        id:
          type: integer
          readOnly: true
        dataset:
          type: string
        target:
          type: string
        split:
          type: string
        figure:
          type:
          - string
          - 'null'
          description: accuracy or rmse.
        samples:
          type:
          - integer
          - 'null'
          description: Validation fruit.
        clear_winner:
          type:
          - boolean
          - 'null'
        verdict:
          type:
          - string
          - 'null'
        created_at:
          type: string
          format: date-time
          readOnly: true
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
          readOnly: true
          description: Best first, once they are ranked.
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/Check'
        plots:
          type: array
          items:
            $ref: '#/components/schemas/Plot'
          readOnly: true
        tables:
          type: object
          additionalProperties:
            type: string
          readOnly: true
          description: XLSX. Change the ending for CSV.
      required:
      - candidates
      - clear_winner
      - created_at
      - dataset
      - error
      - figure
      - id
      - job
      - left_out
      - plots
      - samples
      - split
      - status
      - tables
      - target
      - url
      - verdict
    WholeModel:
      type: object
      description: A row that a job works on. Subclasses define `get_url`, and list
        SLOW_FIELDS among their fields.
      properties:
        url:
          type: string
          readOnly: true
        job:
          type: string
          readOnly: true
        status:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - Queued
            * `running` - Running
            * `done` - Done
            * `failed` - Failed
            * `cancelled` - Cancelled
          x-spec-enum-id: 8637dace037b8ab1
        error:
          oneOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          readOnly: true
        ref:
          type: string
          readOnly: true
        name:
          type: string
        version:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        live:
          type: boolean
          readOnly: true
        dataset:
          type: string
        target:
          type: string
        target_kind:
          type: string
        method:
          type: string
          maxLength: 32
        options:
          type: object
          additionalProperties: {}
        split:
          type:
          - string
          - 'null'
        corrects:
          type:
          - string
          - 'null'
          description: The corrected version.
        uploaded:
          type: boolean
          description: It came as a bundle, whose metrics it repeats.
        metrics:
          oneOf:
          - $ref: '#/components/schemas/Metrics'
          - type: 'null'
        leaked:
          type: boolean
          description: Fruit on two sides of its split turned out to be one fruit.
        report:
          type:
          - string
          - 'null'
          readOnly: true
        download:
          type:
          - string
          - 'null'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        classes:
          type:
          - array
          - 'null'
          items:
            type: string
        accepts:
          type:
          - object
          - 'null'
          additionalProperties: {}
        correction:
          type:
          - object
          - 'null'
          additionalProperties: {}
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/Check'
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Check'
          readOnly: true
          description: Reasons to doubt the figures.
        labels_changed:
          type: array
          items:
            type: string
          readOnly: true
          description: Samples whose label has changed since training.
      required:
      - accepts
      - classes
      - correction
      - corrects
      - created_at
      - dataset
      - download
      - error
      - job
      - labels_changed
      - leaked
      - left_out
      - live
      - method
      - metrics
      - name
      - options
      - ref
      - report
      - split
      - status
      - target
      - target_kind
      - uploaded
      - url
      - version
      - warnings
    Error:
      type: object
      required:
      - code
      - detail
      properties:
        code:
          type: string
          description: Stable, for programs.
        detail:
          type: string
          description: What happened and what to do, for people.
        url:
          type: string
          description: Of the resource, where its job failed during the wait.
  securitySchemes:
    cookieAuth:
      type: apiKey
      in: cookie
      name: sessionid
    token:
      type: http
      scheme: bearer
  responses:
    BadInput:
      description: The input is wrong, and the detail says how.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    NotSignedIn:
      description: The token is missing, revoked or expired.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    Forbidden:
      description: This needs a higher role, or a token that is not limited to predicting.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    NotFound:
      description: It does not exist, or it is not yours to see.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    Conflict:
      description: It does not fit the present state, such as a name in use or unfinished
        work.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    TooLarge:
      description: The request is past a limit.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    Unavailable:
      description: The server is overloaded, or its database is away. See `Retry-After`.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    DiskFull:
      description: The upload does not fit on the server's disk.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
    Error:
      description: Any other refusal or failure.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Error'
  parameters:
    Idempotency-Key:
      in: header
      name: Idempotency-Key
      description: Any text. The same request with the same key is answered again,
        and not done again.
      schema:
        type: string
    Prefer:
      in: header
      name: Prefer
      description: 'wait=SECONDS holds the answer until the work is done. Past that,
        it is 202: poll `url`.'
      schema:
        type: string
